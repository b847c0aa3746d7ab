//! The checked-in bindings and `rdma-sys`, which reads this machine's headers, must agree.

use std::mem::offset_of;

use rdma_sys::ibv_event_type as Event;

use super::bindings as ours;

/// With `whole`, sizes must match too; other structures are only reached through pointers.
macro_rules! same_layout {
    (whole $type:ident: $($($field:ident).+),*) => {
        assert_eq!(
            (size_of::<ours::$type>(), align_of::<ours::$type>()),
            (size_of::<rdma_sys::$type>(), align_of::<rdma_sys::$type>()),
            stringify!($type),
        );
        same_layout!($type: $($($field).+),*);
    };
    ($type:ident: $($($field:ident).+),*) => {$(
        assert_eq!(
            offset_of!(ours::$type, $($field).+),
            offset_of!(rdma_sys::$type, $($field).+),
            stringify!($type $($field).+),
        );
    )*};
}

macro_rules! same_values {
    (flags $group:ident: $($name:ident),*) => {
        $(assert_eq!(ours::$name, rdma_sys::$group::$name.0, stringify!($name));)*
    };
    ($group:ident: $($name:ident),*) => {
        $(assert_eq!(ours::$name, rdma_sys::$group::$name, stringify!($name));)*
    };
}

#[test]
fn both_bindings_agree_on_layouts() {
    same_layout!(ibv_device: transport_type);
    same_layout!(ibv_context: ops.poll_cq, ops.req_notify_cq, ops.post_srq_recv, ops.post_send,
        async_fd);
    same_layout!(whole ibv_async_event: element.port_num, event_type);
    same_layout!(ibv_comp_channel: fd);
    same_layout!(ibv_qp: qp_num);
    same_layout!(whole ibv_mr: lkey, rkey);
    same_layout!(whole ibv_gid: raw);
    same_layout!(whole ibv_device_attr: max_qp_wr, max_cqe, max_qp_rd_atom, max_qp_init_rd_atom,
        max_srq, max_srq_wr, phys_port_cnt);
    same_layout!(whole ibv_port_attr: state, active_mtu, gid_tbl_len, max_msg_sz, lid, link_layer,
        flags);
    same_layout!(whole ibv_srq_init_attr: attr.max_wr, attr.max_sge);
    same_layout!(whole ibv_qp_init_attr: send_cq, recv_cq, srq, cap.max_send_wr, cap.max_send_sge,
        cap.max_inline_data, qp_type, sq_sig_all);
    same_layout!(whole ibv_ah_attr: grh.dgid, grh.sgid_index, grh.hop_limit, dlid, is_global,
        port_num, sl, grh.traffic_class);
    same_layout!(whole ibv_qp_attr: qp_state, path_mtu, rq_psn, sq_psn, dest_qp_num,
        qp_access_flags, ah_attr, pkey_index, max_rd_atomic, max_dest_rd_atomic, min_rnr_timer,
        port_num, timeout, retry_cnt, rnr_retry);
    same_layout!(whole ibv_sge: addr, length, lkey);
    same_layout!(whole ibv_recv_wr: wr_id, next, sg_list, num_sge);
    same_layout!(whole ibv_send_wr: wr_id, next, sg_list, num_sge, opcode, send_flags,
        wr.rdma.remote_addr, wr.rdma.rkey);
    same_layout!(whole ibv_wc: wr_id, status, vendor_err, byte_len, qp_num);
}

#[test]
fn both_bindings_agree_on_constants() {
    same_values!(ibv_transport_type: IBV_TRANSPORT_IB);
    same_values!(ibv_port_state: IBV_PORT_ACTIVE);
    same_values!(ibv_mtu: IBV_MTU_256, IBV_MTU_4096);
    same_values!(ibv_qp_type: IBV_QPT_RC);
    same_values!(ibv_qp_state: IBV_QPS_INIT, IBV_QPS_RTR, IBV_QPS_RTS, IBV_QPS_ERR);
    same_values!(ibv_wr_opcode: IBV_WR_RDMA_WRITE, IBV_WR_RDMA_READ, IBV_WR_SEND);
    same_values!(ibv_wc_status: IBV_WC_SUCCESS, IBV_WC_RETRY_EXC_ERR);
    assert_eq!(
        [ours::IBV_EVENT_CQ_ERR, ours::IBV_EVENT_DEVICE_FATAL, ours::IBV_EVENT_PORT_ERR],
        [Event::IBV_EVENT_CQ_ERR, Event::IBV_EVENT_DEVICE_FATAL, Event::IBV_EVENT_PORT_ERR]
            .map(|event| event as u32),
    );
    same_values!(flags ibv_access_flags: IBV_ACCESS_LOCAL_WRITE, IBV_ACCESS_REMOTE_WRITE,
        IBV_ACCESS_REMOTE_READ);
    same_values!(flags ibv_send_flags: IBV_SEND_FENCE, IBV_SEND_SIGNALED, IBV_SEND_INLINE);
    same_values!(flags ibv_qp_attr_mask: IBV_QP_STATE, IBV_QP_PKEY_INDEX, IBV_QP_PORT,
        IBV_QP_ACCESS_FLAGS, IBV_QP_AV, IBV_QP_PATH_MTU, IBV_QP_DEST_QPN, IBV_QP_RQ_PSN,
        IBV_QP_MAX_DEST_RD_ATOMIC, IBV_QP_MIN_RNR_TIMER, IBV_QP_SQ_PSN, IBV_QP_TIMEOUT,
        IBV_QP_RETRY_CNT, IBV_QP_RNR_RETRY, IBV_QP_MAX_QP_RD_ATOMIC);
}
