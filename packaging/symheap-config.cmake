# find_package(symheap) gives the targets symheap::shmem and symheap::shmem_static.
if(NOT TARGET symheap::shmem)
  get_filename_component(_symheap_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(symheap::shmem SHARED IMPORTED)
  set_target_properties(symheap::shmem PROPERTIES
    IMPORTED_LOCATION "${_symheap_prefix}/lib/libshmem.so.@VERSION@"
    IMPORTED_SONAME libshmem.so.0
    INTERFACE_INCLUDE_DIRECTORIES "${_symheap_prefix}/include")
  add_library(symheap::shmem_static STATIC IMPORTED)
  set_target_properties(symheap::shmem_static PROPERTIES
    IMPORTED_LOCATION "${_symheap_prefix}/lib/libshmem.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_symheap_prefix}/include"
    INTERFACE_LINK_LIBRARIES "pthread;dl;m")
  unset(_symheap_prefix)
endif()
