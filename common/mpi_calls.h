/* Every call of MPI that may communicate or wait, as ORIGIN(name, number of arguments, kind). The
 * origin is MPI 3, MPI 4, Open MPI's persistent collectives, or the extension for fault tolerance.
 * Stored logs number the calls in this order, so a new call goes at the end. */
#ifndef SZ_MPI_CALLS_H
#define SZ_MPI_CALLS_H

// clang-format off
#define SZ_CALLS_BY_ORIGIN(V3, V4, PCOLL, ULFM) \
  V3(MPI_Init, 2, LIFE) V3(MPI_Init_thread, 4, LIFE) V3(MPI_Finalize, 0, LIFE) \
  V3(MPI_Abort, 2, LIFE) V3(MPI_Send, 6, POINT) V3(MPI_Ssend, 6, POINT) V3(MPI_Bsend, 6, POINT) \
  V3(MPI_Rsend, 6, POINT) V3(MPI_Isend, 7, POINT) V3(MPI_Issend, 7, POINT) \
  V3(MPI_Ibsend, 7, POINT) V3(MPI_Irsend, 7, POINT) V3(MPI_Send_init, 7, POINT) \
  V3(MPI_Ssend_init, 7, POINT) V3(MPI_Bsend_init, 7, POINT) V3(MPI_Rsend_init, 7, POINT) \
  V3(MPI_Recv, 7, POINT) V3(MPI_Irecv, 7, POINT) V3(MPI_Recv_init, 7, POINT) \
  V3(MPI_Mrecv, 5, POINT) V3(MPI_Imrecv, 5, POINT) V3(MPI_Sendrecv, 12, POINT) \
  V3(MPI_Sendrecv_replace, 9, POINT) V3(MPI_Start, 1, POINT) V3(MPI_Startall, 2, POINT) \
  V3(MPI_Cancel, 1, POINT) V3(MPI_Request_free, 1, POINT) V3(MPI_Wait, 2, WAIT) \
  V3(MPI_Waitall, 3, WAIT) V3(MPI_Waitany, 4, WAIT) V3(MPI_Waitsome, 5, WAIT) \
  V3(MPI_Test, 3, POLL) V3(MPI_Testall, 4, POLL) V3(MPI_Testany, 5, POLL) \
  V3(MPI_Testsome, 5, POLL) V3(MPI_Probe, 4, WAIT) V3(MPI_Iprobe, 5, POLL) V3(MPI_Mprobe, 5, WAIT) \
  V3(MPI_Improbe, 6, POLL) V3(MPI_Barrier, 1, COLLECTIVE) V3(MPI_Bcast, 5, COLLECTIVE) \
  V3(MPI_Reduce, 7, COLLECTIVE) V3(MPI_Allreduce, 6, COLLECTIVE) V3(MPI_Scan, 6, COLLECTIVE) \
  V3(MPI_Exscan, 6, COLLECTIVE) V3(MPI_Gather, 8, COLLECTIVE) V3(MPI_Scatter, 8, COLLECTIVE) \
  V3(MPI_Allgather, 7, COLLECTIVE) V3(MPI_Alltoall, 7, COLLECTIVE) V3(MPI_Gatherv, 9, COLLECTIVE) \
  V3(MPI_Scatterv, 9, COLLECTIVE) V3(MPI_Allgatherv, 8, COLLECTIVE) \
  V3(MPI_Alltoallv, 9, COLLECTIVE) V3(MPI_Alltoallw, 9, COLLECTIVE) \
  V3(MPI_Reduce_scatter, 6, COLLECTIVE) V3(MPI_Reduce_scatter_block, 6, COLLECTIVE) \
  V3(MPI_Ibarrier, 2, COLLECTIVE) V3(MPI_Ibcast, 6, COLLECTIVE) V3(MPI_Ireduce, 8, COLLECTIVE) \
  V3(MPI_Iallreduce, 7, COLLECTIVE) V3(MPI_Iscan, 7, COLLECTIVE) V3(MPI_Iexscan, 7, COLLECTIVE) \
  V3(MPI_Igather, 9, COLLECTIVE) V3(MPI_Iscatter, 9, COLLECTIVE) V3(MPI_Iallgather, 8, COLLECTIVE) \
  V3(MPI_Ialltoall, 8, COLLECTIVE) V3(MPI_Igatherv, 10, COLLECTIVE) \
  V3(MPI_Iscatterv, 10, COLLECTIVE) V3(MPI_Iallgatherv, 9, COLLECTIVE) \
  V3(MPI_Ialltoallv, 10, COLLECTIVE) V3(MPI_Ialltoallw, 10, COLLECTIVE) \
  V3(MPI_Ireduce_scatter, 7, COLLECTIVE) V3(MPI_Ireduce_scatter_block, 7, COLLECTIVE) \
  V3(MPI_Comm_dup, 2, COMMUNICATOR) V3(MPI_Comm_dup_with_info, 3, COMMUNICATOR) \
  V3(MPI_Comm_idup, 3, COMMUNICATOR) V3(MPI_Comm_create, 3, COMMUNICATOR) \
  V3(MPI_Comm_create_group, 4, COMMUNICATOR) V3(MPI_Comm_split, 4, COMMUNICATOR) \
  V3(MPI_Comm_split_type, 5, COMMUNICATOR) V3(MPI_Cart_create, 6, COMMUNICATOR) \
  V3(MPI_Cart_sub, 3, COMMUNICATOR) V3(MPI_Graph_create, 6, COMMUNICATOR) \
  V3(MPI_Dist_graph_create, 9, COMMUNICATOR) V3(MPI_Dist_graph_create_adjacent, 10, COMMUNICATOR) \
  V3(MPI_Intercomm_create, 6, COMMUNICATOR) V3(MPI_Intercomm_merge, 3, COMMUNICATOR) \
  V3(MPI_Comm_free, 1, COMMUNICATOR) V3(MPI_Comm_disconnect, 1, COMMUNICATOR) \
  V4(MPI_Send_c, 6, POINT) V4(MPI_Ssend_c, 6, POINT) V4(MPI_Bsend_c, 6, POINT) \
  V4(MPI_Rsend_c, 6, POINT) V4(MPI_Isend_c, 7, POINT) V4(MPI_Issend_c, 7, POINT) \
  V4(MPI_Ibsend_c, 7, POINT) V4(MPI_Irsend_c, 7, POINT) V4(MPI_Send_init_c, 7, POINT) \
  V4(MPI_Ssend_init_c, 7, POINT) V4(MPI_Bsend_init_c, 7, POINT) V4(MPI_Rsend_init_c, 7, POINT) \
  V4(MPI_Recv_c, 7, POINT) V4(MPI_Irecv_c, 7, POINT) V4(MPI_Recv_init_c, 7, POINT) \
  V4(MPI_Mrecv_c, 5, POINT) V4(MPI_Imrecv_c, 5, POINT) V4(MPI_Sendrecv_c, 12, POINT) \
  V4(MPI_Sendrecv_replace_c, 9, POINT) V3(MPI_Request_get_status, 3, POLL) \
  V3(MPI_Buffer_detach, 2, WAIT) V3(MPI_Neighbor_allgather, 7, COLLECTIVE) \
  V3(MPI_Neighbor_allgatherv, 8, COLLECTIVE) V3(MPI_Neighbor_alltoall, 7, COLLECTIVE) \
  V3(MPI_Neighbor_alltoallv, 9, COLLECTIVE) V3(MPI_Neighbor_alltoallw, 9, COLLECTIVE) \
  V3(MPI_Ineighbor_allgather, 8, COLLECTIVE) V3(MPI_Ineighbor_allgatherv, 9, COLLECTIVE) \
  V3(MPI_Ineighbor_alltoall, 8, COLLECTIVE) V3(MPI_Ineighbor_alltoallv, 10, COLLECTIVE) \
  V3(MPI_Ineighbor_alltoallw, 10, COLLECTIVE) V3(MPI_Put, 8, ONE_SIDED) V3(MPI_Get, 8, ONE_SIDED) \
  V3(MPI_Accumulate, 9, ONE_SIDED) V3(MPI_Get_accumulate, 12, ONE_SIDED) \
  V3(MPI_Fetch_and_op, 7, ONE_SIDED) V3(MPI_Compare_and_swap, 7, ONE_SIDED) \
  V3(MPI_Rput, 9, ONE_SIDED) V3(MPI_Rget, 9, ONE_SIDED) V3(MPI_Raccumulate, 10, ONE_SIDED) \
  V3(MPI_Rget_accumulate, 13, ONE_SIDED) V3(MPI_Win_create, 6, ONE_SIDED) \
  V3(MPI_Win_create_dynamic, 3, ONE_SIDED) V3(MPI_Win_allocate, 6, ONE_SIDED) \
  V3(MPI_Win_allocate_shared, 6, ONE_SIDED) V3(MPI_Win_free, 1, ONE_SIDED) \
  V3(MPI_Win_fence, 2, ONE_SIDED) V3(MPI_Win_start, 3, ONE_SIDED) \
  V3(MPI_Win_complete, 1, ONE_SIDED) V3(MPI_Win_post, 3, ONE_SIDED) V3(MPI_Win_wait, 1, ONE_SIDED) \
  V3(MPI_Win_test, 2, POLL) V3(MPI_Win_lock, 4, ONE_SIDED) V3(MPI_Win_unlock, 2, ONE_SIDED) \
  V3(MPI_Win_lock_all, 2, ONE_SIDED) V3(MPI_Win_unlock_all, 1, ONE_SIDED) \
  V3(MPI_Win_flush, 2, ONE_SIDED) V3(MPI_Win_flush_all, 1, ONE_SIDED) \
  V3(MPI_Win_flush_local, 2, ONE_SIDED) V3(MPI_Win_flush_local_all, 1, ONE_SIDED) \
  V3(MPI_Comm_spawn, 8, OTHER) V3(MPI_Comm_spawn_multiple, 9, OTHER) V3(MPI_Comm_accept, 5, OTHER) \
  V3(MPI_Comm_connect, 5, OTHER) V3(MPI_Comm_join, 2, OTHER) V3(MPI_File_open, 5, FILE) \
  V3(MPI_File_close, 1, FILE) V3(MPI_File_delete, 2, FILE) V3(MPI_File_sync, 1, FILE) \
  V3(MPI_File_set_view, 6, FILE) V3(MPI_File_set_size, 2, FILE) V3(MPI_File_set_info, 2, FILE) \
  V3(MPI_File_set_atomicity, 2, FILE) V3(MPI_File_preallocate, 2, FILE) \
  V3(MPI_File_seek_shared, 3, FILE) V3(MPI_File_read, 5, FILE) V3(MPI_File_read_all, 5, FILE) \
  V3(MPI_File_read_at, 6, FILE) V3(MPI_File_read_at_all, 6, FILE) \
  V3(MPI_File_read_shared, 5, FILE) V3(MPI_File_read_ordered, 5, FILE) V3(MPI_File_iread, 5, FILE) \
  V3(MPI_File_iread_all, 5, FILE) V3(MPI_File_iread_at, 6, FILE) \
  V3(MPI_File_iread_at_all, 6, FILE) V3(MPI_File_iread_shared, 5, FILE) \
  V3(MPI_File_read_all_begin, 4, FILE) V3(MPI_File_read_all_end, 3, FILE) \
  V3(MPI_File_read_at_all_begin, 5, FILE) V3(MPI_File_read_at_all_end, 3, FILE) \
  V3(MPI_File_read_ordered_begin, 4, FILE) V3(MPI_File_read_ordered_end, 3, FILE) \
  V3(MPI_File_write, 5, FILE) V3(MPI_File_write_all, 5, FILE) V3(MPI_File_write_at, 6, FILE) \
  V3(MPI_File_write_at_all, 6, FILE) V3(MPI_File_write_shared, 5, FILE) \
  V3(MPI_File_write_ordered, 5, FILE) V3(MPI_File_iwrite, 5, FILE) \
  V3(MPI_File_iwrite_all, 5, FILE) V3(MPI_File_iwrite_at, 6, FILE) \
  V3(MPI_File_iwrite_at_all, 6, FILE) V3(MPI_File_iwrite_shared, 5, FILE) \
  V3(MPI_File_write_all_begin, 4, FILE) V3(MPI_File_write_all_end, 3, FILE) \
  V3(MPI_File_write_at_all_begin, 5, FILE) V3(MPI_File_write_at_all_end, 3, FILE) \
  V3(MPI_File_write_ordered_begin, 4, FILE) V3(MPI_File_write_ordered_end, 3, FILE) \
  V4(MPI_Isendrecv, 12, POINT) V4(MPI_Isendrecv_replace, 9, POINT) V4(MPI_Psend_init, 9, POINT) \
  V4(MPI_Precv_init, 9, POINT) V4(MPI_Pready, 2, POINT) V4(MPI_Pready_range, 3, POINT) \
  V4(MPI_Pready_list, 3, POINT) V4(MPI_Parrived, 3, POLL) \
  V4(MPI_Comm_idup_with_info, 4, COMMUNICATOR) V4(MPI_Comm_create_from_group, 5, COMMUNICATOR) \
  V4(MPI_Intercomm_create_from_groups, 8, COMMUNICATOR) V4(MPI_Put_c, 8, ONE_SIDED) \
  V4(MPI_Get_c, 8, ONE_SIDED) V4(MPI_Accumulate_c, 9, ONE_SIDED) \
  V4(MPI_Barrier_init, 3, COLLECTIVE) V4(MPI_Bcast_init, 7, COLLECTIVE) \
  V4(MPI_Reduce_init, 9, COLLECTIVE) V4(MPI_Allreduce_init, 8, COLLECTIVE) \
  V4(MPI_Scan_init, 8, COLLECTIVE) V4(MPI_Exscan_init, 8, COLLECTIVE) \
  V4(MPI_Gather_init, 10, COLLECTIVE) V4(MPI_Scatter_init, 10, COLLECTIVE) \
  V4(MPI_Allgather_init, 9, COLLECTIVE) V4(MPI_Alltoall_init, 9, COLLECTIVE) \
  V4(MPI_Gatherv_init, 11, COLLECTIVE) V4(MPI_Scatterv_init, 11, COLLECTIVE) \
  V4(MPI_Allgatherv_init, 10, COLLECTIVE) V4(MPI_Alltoallv_init, 11, COLLECTIVE) \
  V4(MPI_Alltoallw_init, 11, COLLECTIVE) V4(MPI_Reduce_scatter_init, 8, COLLECTIVE) \
  V4(MPI_Reduce_scatter_block_init, 8, COLLECTIVE) V4(MPI_Neighbor_allgather_init, 9, COLLECTIVE) \
  V4(MPI_Neighbor_allgatherv_init, 10, COLLECTIVE) V4(MPI_Neighbor_alltoall_init, 9, COLLECTIVE) \
  V4(MPI_Neighbor_alltoallv_init, 11, COLLECTIVE) V4(MPI_Neighbor_alltoallw_init, 11, COLLECTIVE) \
  V4(MPI_Bcast_c, 5, COLLECTIVE) V4(MPI_Reduce_c, 7, COLLECTIVE) \
  V4(MPI_Allreduce_c, 6, COLLECTIVE) V4(MPI_Scan_c, 6, COLLECTIVE) V4(MPI_Exscan_c, 6, COLLECTIVE) \
  V4(MPI_Gather_c, 8, COLLECTIVE) V4(MPI_Scatter_c, 8, COLLECTIVE) \
  V4(MPI_Allgather_c, 7, COLLECTIVE) V4(MPI_Alltoall_c, 7, COLLECTIVE) \
  V4(MPI_Gatherv_c, 9, COLLECTIVE) V4(MPI_Scatterv_c, 9, COLLECTIVE) \
  V4(MPI_Allgatherv_c, 8, COLLECTIVE) V4(MPI_Alltoallv_c, 9, COLLECTIVE) \
  V4(MPI_Alltoallw_c, 9, COLLECTIVE) V4(MPI_Reduce_scatter_c, 6, COLLECTIVE) \
  V4(MPI_Reduce_scatter_block_c, 6, COLLECTIVE) V4(MPI_Ibcast_c, 6, COLLECTIVE) \
  V4(MPI_Ireduce_c, 8, COLLECTIVE) V4(MPI_Iallreduce_c, 7, COLLECTIVE) \
  V4(MPI_Iscan_c, 7, COLLECTIVE) V4(MPI_Iexscan_c, 7, COLLECTIVE) V4(MPI_Igather_c, 9, COLLECTIVE) \
  V4(MPI_Iscatter_c, 9, COLLECTIVE) V4(MPI_Iallgather_c, 8, COLLECTIVE) \
  V4(MPI_Ialltoall_c, 8, COLLECTIVE) V4(MPI_Igatherv_c, 10, COLLECTIVE) \
  V4(MPI_Iscatterv_c, 10, COLLECTIVE) V4(MPI_Iallgatherv_c, 9, COLLECTIVE) \
  V4(MPI_Ialltoallv_c, 10, COLLECTIVE) V4(MPI_Ialltoallw_c, 10, COLLECTIVE) \
  V4(MPI_Ireduce_scatter_c, 7, COLLECTIVE) V4(MPI_Ireduce_scatter_block_c, 7, COLLECTIVE) \
  V4(MPI_Allgather_init_c, 9, COLLECTIVE) V4(MPI_Allgatherv_init_c, 10, COLLECTIVE) \
  V4(MPI_Allreduce_init_c, 8, COLLECTIVE) V4(MPI_Alltoall_init_c, 9, COLLECTIVE) \
  V4(MPI_Alltoallv_init_c, 11, COLLECTIVE) V4(MPI_Alltoallw_init_c, 11, COLLECTIVE) \
  V4(MPI_Bcast_init_c, 7, COLLECTIVE) V4(MPI_Buffer_detach_c, 2, WAIT) \
  V4(MPI_Exscan_init_c, 8, COLLECTIVE) V4(MPI_File_iread_all_c, 5, FILE) \
  V4(MPI_File_iread_at_all_c, 6, FILE) V4(MPI_File_iread_at_c, 6, FILE) \
  V4(MPI_File_iread_c, 5, FILE) V4(MPI_File_iread_shared_c, 5, FILE) \
  V4(MPI_File_iwrite_all_c, 5, FILE) V4(MPI_File_iwrite_at_all_c, 6, FILE) \
  V4(MPI_File_iwrite_at_c, 6, FILE) V4(MPI_File_iwrite_c, 5, FILE) \
  V4(MPI_File_iwrite_shared_c, 5, FILE) V4(MPI_File_read_all_begin_c, 4, FILE) \
  V4(MPI_File_read_all_c, 5, FILE) V4(MPI_File_read_at_all_begin_c, 5, FILE) \
  V4(MPI_File_read_at_all_c, 6, FILE) V4(MPI_File_read_at_c, 6, FILE) V4(MPI_File_read_c, 5, FILE) \
  V4(MPI_File_read_ordered_begin_c, 4, FILE) V4(MPI_File_read_ordered_c, 5, FILE) \
  V4(MPI_File_read_shared_c, 5, FILE) V4(MPI_File_write_all_begin_c, 4, FILE) \
  V4(MPI_File_write_all_c, 5, FILE) V4(MPI_File_write_at_all_begin_c, 5, FILE) \
  V4(MPI_File_write_at_all_c, 6, FILE) V4(MPI_File_write_at_c, 6, FILE) \
  V4(MPI_File_write_c, 5, FILE) V4(MPI_File_write_ordered_begin_c, 4, FILE) \
  V4(MPI_File_write_ordered_c, 5, FILE) V4(MPI_File_write_shared_c, 5, FILE) \
  V4(MPI_Gather_init_c, 10, COLLECTIVE) V4(MPI_Gatherv_init_c, 11, COLLECTIVE) \
  V4(MPI_Get_accumulate_c, 12, ONE_SIDED) V4(MPI_Ineighbor_allgather_c, 8, COLLECTIVE) \
  V4(MPI_Ineighbor_allgatherv_c, 9, COLLECTIVE) V4(MPI_Ineighbor_alltoall_c, 8, COLLECTIVE) \
  V4(MPI_Ineighbor_alltoallv_c, 10, COLLECTIVE) V4(MPI_Ineighbor_alltoallw_c, 10, COLLECTIVE) \
  V4(MPI_Isendrecv_c, 12, POINT) V4(MPI_Isendrecv_replace_c, 9, POINT) \
  V4(MPI_Neighbor_allgather_c, 7, COLLECTIVE) V4(MPI_Neighbor_allgather_init_c, 9, COLLECTIVE) \
  V4(MPI_Neighbor_allgatherv_c, 8, COLLECTIVE) V4(MPI_Neighbor_allgatherv_init_c, 10, COLLECTIVE) \
  V4(MPI_Neighbor_alltoall_c, 7, COLLECTIVE) V4(MPI_Neighbor_alltoall_init_c, 9, COLLECTIVE) \
  V4(MPI_Neighbor_alltoallv_c, 9, COLLECTIVE) V4(MPI_Neighbor_alltoallv_init_c, 11, COLLECTIVE) \
  V4(MPI_Neighbor_alltoallw_c, 9, COLLECTIVE) V4(MPI_Neighbor_alltoallw_init_c, 11, COLLECTIVE) \
  V4(MPI_Raccumulate_c, 10, ONE_SIDED) V4(MPI_Reduce_init_c, 9, COLLECTIVE) \
  V4(MPI_Reduce_scatter_block_init_c, 8, COLLECTIVE) V4(MPI_Reduce_scatter_init_c, 8, COLLECTIVE) \
  V4(MPI_Rget_accumulate_c, 13, ONE_SIDED) V4(MPI_Rget_c, 9, ONE_SIDED) \
  V4(MPI_Rput_c, 9, ONE_SIDED) V4(MPI_Scan_init_c, 8, COLLECTIVE) \
  V4(MPI_Scatter_init_c, 10, COLLECTIVE) V4(MPI_Scatterv_init_c, 11, COLLECTIVE) \
  V4(MPI_Win_allocate_c, 6, ONE_SIDED) V4(MPI_Win_allocate_shared_c, 6, ONE_SIDED) \
  V4(MPI_Win_create_c, 6, ONE_SIDED) V4(MPI_Session_init, 3, LIFE) \
  V4(MPI_Session_finalize, 1, LIFE) V3(MPI_Win_sync, 1, POLL) V3(MPI_Win_set_info, 2, OTHER) \
  V3(MPI_File_get_size, 2, FILE) V3(MPI_File_get_position_shared, 2, FILE) \
  V3(MPI_File_seek, 3, FILE) V3(MPI_Open_port, 2, OTHER) V3(MPI_Publish_name, 3, OTHER) \
  V3(MPI_Lookup_name, 3, OTHER) V3(MPI_Unpublish_name, 3, OTHER) ULFM(MPIX_Comm_agree, 2, OTHER) \
  ULFM(MPIX_Comm_revoke, 1, OTHER) ULFM(MPIX_Comm_shrink, 2, OTHER) \
  PCOLL(MPIX_Allgather_init, 9, COLLECTIVE) PCOLL(MPIX_Allgatherv_init, 10, COLLECTIVE) \
  PCOLL(MPIX_Allreduce_init, 8, COLLECTIVE) PCOLL(MPIX_Alltoall_init, 9, COLLECTIVE) \
  PCOLL(MPIX_Alltoallv_init, 11, COLLECTIVE) PCOLL(MPIX_Alltoallw_init, 11, COLLECTIVE) \
  PCOLL(MPIX_Barrier_init, 3, COLLECTIVE) PCOLL(MPIX_Bcast_init, 7, COLLECTIVE) \
  PCOLL(MPIX_Exscan_init, 8, COLLECTIVE) PCOLL(MPIX_Gather_init, 10, COLLECTIVE) \
  PCOLL(MPIX_Gatherv_init, 11, COLLECTIVE) PCOLL(MPIX_Neighbor_allgather_init, 9, COLLECTIVE) \
  PCOLL(MPIX_Neighbor_allgatherv_init, 10, COLLECTIVE) \
  PCOLL(MPIX_Neighbor_alltoall_init, 9, COLLECTIVE) \
  PCOLL(MPIX_Neighbor_alltoallv_init, 11, COLLECTIVE) \
  PCOLL(MPIX_Neighbor_alltoallw_init, 11, COLLECTIVE) PCOLL(MPIX_Reduce_init, 9, COLLECTIVE) \
  PCOLL(MPIX_Reduce_scatter_block_init, 8, COLLECTIVE) \
  PCOLL(MPIX_Reduce_scatter_init, 8, COLLECTIVE) PCOLL(MPIX_Scan_init, 8, COLLECTIVE) \
  PCOLL(MPIX_Scatter_init, 10, COLLECTIVE) PCOLL(MPIX_Scatterv_init, 11, COLLECTIVE)
// clang-format on

#define SZ_ALL_CALLS(X) SZ_CALLS_BY_ORIGIN(X, X, X, X)

#define SZ_CALL_NUMBER(name, arity, kind) SZ_##name,
enum sz_mpi_call { SZ_ALL_CALLS(SZ_CALL_NUMBER) SZ_CALL_COUNT };

enum sz_call_kind {
  SZ_KIND_LIFE,
  SZ_KIND_POINT,
  SZ_KIND_WAIT,
  SZ_KIND_POLL, /* returns at once, whether or not it found something */
  SZ_KIND_COLLECTIVE,
  SZ_KIND_COMMUNICATOR,
  SZ_KIND_ONE_SIDED,
  SZ_KIND_FILE, /* a trace has only the duration of these last two */
  SZ_KIND_OTHER,
};

struct sz_call_description {
  const char *name;
  enum sz_call_kind kind;
};

extern const struct sz_call_description SZ_CALLS[SZ_CALL_COUNT];

/* SZ_CALL_COUNT if the list lacks it. */
int sz_call_number(const char *call);

/* What tables call the kind of the call with this name; "other" if the list lacks it. */
const char *sz_call_kind_name(const char *call);

/* SZ_LIST_3(F) is F(1), F(2), F(3). */
#define SZ_LIST_0(F)
#define SZ_LIST_1(F) F(1)
#define SZ_LIST_2(F) SZ_LIST_1(F), F(2)
#define SZ_LIST_3(F) SZ_LIST_2(F), F(3)
#define SZ_LIST_4(F) SZ_LIST_3(F), F(4)
#define SZ_LIST_5(F) SZ_LIST_4(F), F(5)
#define SZ_LIST_6(F) SZ_LIST_5(F), F(6)
#define SZ_LIST_7(F) SZ_LIST_6(F), F(7)
#define SZ_LIST_8(F) SZ_LIST_7(F), F(8)
#define SZ_LIST_9(F) SZ_LIST_8(F), F(9)
#define SZ_LIST_10(F) SZ_LIST_9(F), F(10)
#define SZ_LIST_11(F) SZ_LIST_10(F), F(11)
#define SZ_LIST_12(F) SZ_LIST_11(F), F(12)
#define SZ_LIST_13(F) SZ_LIST_12(F), F(13)

#endif
