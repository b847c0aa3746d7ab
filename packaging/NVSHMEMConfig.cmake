# find_package(NVSHMEM) gives symheap under the names of NVSHMEM's targets.
if(NOT TARGET nvshmem::nvshmem_host)
  include("${CMAKE_CURRENT_LIST_DIR}/../../../../../cmake/symheap/symheap-config.cmake")
  foreach(_symheap_name nvshmem nvshmem_host nvshmem_device)
    add_library(nvshmem::${_symheap_name} INTERFACE IMPORTED)
    set_target_properties(nvshmem::${_symheap_name} PROPERTIES INTERFACE_LINK_LIBRARIES symheap::shmem)
  endforeach()
endif()
