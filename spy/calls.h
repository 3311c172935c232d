/* The MPI calls that the spy intercepts, as X(name, number of arguments, kind). Records number the
 * calls in this order, so a change here needs a new SZ_RECORD_VERSION. */
#ifndef SZ_SPY_CALLS_H
#define SZ_SPY_CALLS_H

// clang-format off
/* Calls whose arguments the recorder reads. */
#define SZ_WRAPPED_CALLS(X) \
  X(Init, 2, LIFE) X(Init_thread, 4, LIFE) X(Finalize, 0, LIFE) X(Abort, 2, LIFE) \
  X(Send, 6, POINT) X(Ssend, 6, POINT) X(Bsend, 6, POINT) X(Rsend, 6, POINT) X(Isend, 7, POINT) \
  X(Issend, 7, POINT) X(Ibsend, 7, POINT) X(Irsend, 7, POINT) X(Send_init, 7, POINT) \
  X(Ssend_init, 7, POINT) X(Bsend_init, 7, POINT) X(Rsend_init, 7, POINT) X(Recv, 7, POINT) \
  X(Irecv, 7, POINT) X(Recv_init, 7, POINT) X(Mrecv, 5, POINT) X(Imrecv, 5, POINT) \
  X(Sendrecv, 12, POINT) X(Sendrecv_replace, 9, POINT) X(Start, 1, POINT) X(Startall, 2, POINT) \
  X(Cancel, 1, POINT) X(Request_free, 1, POINT) X(Wait, 2, WAIT) X(Waitall, 3, WAIT) \
  X(Waitany, 4, WAIT) X(Waitsome, 5, WAIT) X(Test, 3, WAIT) X(Testall, 4, WAIT) \
  X(Testany, 5, WAIT) X(Testsome, 5, WAIT) X(Probe, 4, WAIT) X(Iprobe, 5, WAIT) \
  X(Mprobe, 5, WAIT) X(Improbe, 6, WAIT) X(Barrier, 1, COLLECTIVE) X(Bcast, 5, COLLECTIVE) \
  X(Reduce, 7, COLLECTIVE) X(Allreduce, 6, COLLECTIVE) X(Scan, 6, COLLECTIVE) \
  X(Exscan, 6, COLLECTIVE) X(Gather, 8, COLLECTIVE) X(Scatter, 8, COLLECTIVE) \
  X(Allgather, 7, COLLECTIVE) X(Alltoall, 7, COLLECTIVE) X(Gatherv, 9, COLLECTIVE) \
  X(Scatterv, 9, COLLECTIVE) X(Allgatherv, 8, COLLECTIVE) X(Alltoallv, 9, COLLECTIVE) \
  X(Alltoallw, 9, COLLECTIVE) X(Reduce_scatter, 6, COLLECTIVE) \
  X(Reduce_scatter_block, 6, COLLECTIVE) X(Ibarrier, 2, COLLECTIVE) X(Ibcast, 6, COLLECTIVE) \
  X(Ireduce, 8, COLLECTIVE) X(Iallreduce, 7, COLLECTIVE) X(Iscan, 7, COLLECTIVE) \
  X(Iexscan, 7, COLLECTIVE) X(Igather, 9, COLLECTIVE) X(Iscatter, 9, COLLECTIVE) \
  X(Iallgather, 8, COLLECTIVE) X(Ialltoall, 8, COLLECTIVE) X(Igatherv, 10, COLLECTIVE) \
  X(Iscatterv, 10, COLLECTIVE) X(Iallgatherv, 9, COLLECTIVE) X(Ialltoallv, 10, COLLECTIVE) \
  X(Ialltoallw, 10, COLLECTIVE) X(Ireduce_scatter, 7, COLLECTIVE) \
  X(Ireduce_scatter_block, 7, COLLECTIVE) X(Comm_dup, 2, GROUPING) \
  X(Comm_dup_with_info, 3, GROUPING) X(Comm_idup, 3, GROUPING) X(Comm_create, 3, GROUPING) \
  X(Comm_create_group, 4, GROUPING) X(Comm_split, 4, GROUPING) X(Comm_split_type, 5, GROUPING) \
  X(Cart_create, 6, GROUPING) X(Cart_sub, 3, GROUPING) X(Graph_create, 6, GROUPING) \
  X(Dist_graph_create, 9, GROUPING) X(Dist_graph_create_adjacent, 10, GROUPING) \
  X(Intercomm_create, 6, GROUPING) X(Intercomm_merge, 3, GROUPING) X(Comm_free, 1, GROUPING) \
  X(Comm_disconnect, 1, GROUPING)

/* The same with large counts, from MPI 4 on. */
#define SZ_WRAPPED_MPI4_CALLS(X) \
  X(Send_c, 6, POINT) X(Ssend_c, 6, POINT) X(Bsend_c, 6, POINT) X(Rsend_c, 6, POINT) \
  X(Isend_c, 7, POINT) X(Issend_c, 7, POINT) X(Ibsend_c, 7, POINT) X(Irsend_c, 7, POINT) \
  X(Send_init_c, 7, POINT) X(Ssend_init_c, 7, POINT) X(Bsend_init_c, 7, POINT) \
  X(Rsend_init_c, 7, POINT) X(Recv_c, 7, POINT) X(Irecv_c, 7, POINT) X(Recv_init_c, 7, POINT) \
  X(Mrecv_c, 5, POINT) X(Imrecv_c, 5, POINT) X(Sendrecv_c, 12, POINT) \
  X(Sendrecv_replace_c, 9, POINT)

/* Calls that are only counted and timed. */
#define SZ_TIMED_CALLS(X) \
  X(Request_get_status, 3, WAIT) X(Buffer_detach, 2, WAIT) X(Neighbor_allgather, 7, UNKNOWN) \
  X(Neighbor_allgatherv, 8, UNKNOWN) X(Neighbor_alltoall, 7, UNKNOWN) \
  X(Neighbor_alltoallv, 9, UNKNOWN) X(Neighbor_alltoallw, 9, UNKNOWN) \
  X(Ineighbor_allgather, 8, UNKNOWN) X(Ineighbor_allgatherv, 9, UNKNOWN) \
  X(Ineighbor_alltoall, 8, UNKNOWN) X(Ineighbor_alltoallv, 10, UNKNOWN) \
  X(Ineighbor_alltoallw, 10, UNKNOWN) X(Put, 8, UNKNOWN) X(Get, 8, UNKNOWN) \
  X(Accumulate, 9, UNKNOWN) X(Get_accumulate, 12, UNKNOWN) X(Fetch_and_op, 7, UNKNOWN) \
  X(Compare_and_swap, 7, UNKNOWN) X(Rput, 9, UNKNOWN) X(Rget, 9, UNKNOWN) \
  X(Raccumulate, 10, UNKNOWN) X(Rget_accumulate, 13, UNKNOWN) X(Win_create, 6, UNKNOWN) \
  X(Win_create_dynamic, 3, UNKNOWN) X(Win_allocate, 6, UNKNOWN) \
  X(Win_allocate_shared, 6, UNKNOWN) X(Win_free, 1, UNKNOWN) X(Win_fence, 2, UNKNOWN) \
  X(Win_start, 3, UNKNOWN) X(Win_complete, 1, UNKNOWN) X(Win_post, 3, UNKNOWN) \
  X(Win_wait, 1, UNKNOWN) X(Win_test, 2, UNKNOWN) X(Win_lock, 4, UNKNOWN) \
  X(Win_unlock, 2, UNKNOWN) X(Win_lock_all, 2, UNKNOWN) X(Win_unlock_all, 1, UNKNOWN) \
  X(Win_flush, 2, UNKNOWN) X(Win_flush_all, 1, UNKNOWN) X(Win_flush_local, 2, UNKNOWN) \
  X(Win_flush_local_all, 1, UNKNOWN) X(Comm_spawn, 8, UNKNOWN) X(Comm_spawn_multiple, 9, UNKNOWN) \
  X(Comm_accept, 5, UNKNOWN) X(Comm_connect, 5, UNKNOWN) X(Comm_join, 2, UNKNOWN) \
  X(File_open, 5, UNKNOWN) X(File_close, 1, UNKNOWN) X(File_delete, 2, UNKNOWN) \
  X(File_sync, 1, UNKNOWN) X(File_set_view, 6, UNKNOWN) X(File_set_size, 2, UNKNOWN) \
  X(File_set_info, 2, UNKNOWN) X(File_set_atomicity, 2, UNKNOWN) X(File_preallocate, 2, UNKNOWN) \
  X(File_seek_shared, 3, UNKNOWN) X(File_read, 5, UNKNOWN) X(File_read_all, 5, UNKNOWN) \
  X(File_read_at, 6, UNKNOWN) X(File_read_at_all, 6, UNKNOWN) X(File_read_shared, 5, UNKNOWN) \
  X(File_read_ordered, 5, UNKNOWN) X(File_iread, 5, UNKNOWN) X(File_iread_all, 5, UNKNOWN) \
  X(File_iread_at, 6, UNKNOWN) X(File_iread_at_all, 6, UNKNOWN) X(File_iread_shared, 5, UNKNOWN) \
  X(File_read_all_begin, 4, UNKNOWN) X(File_read_all_end, 3, UNKNOWN) \
  X(File_read_at_all_begin, 5, UNKNOWN) X(File_read_at_all_end, 3, UNKNOWN) \
  X(File_read_ordered_begin, 4, UNKNOWN) X(File_read_ordered_end, 3, UNKNOWN) \
  X(File_write, 5, UNKNOWN) X(File_write_all, 5, UNKNOWN) X(File_write_at, 6, UNKNOWN) \
  X(File_write_at_all, 6, UNKNOWN) X(File_write_shared, 5, UNKNOWN) \
  X(File_write_ordered, 5, UNKNOWN) X(File_iwrite, 5, UNKNOWN) X(File_iwrite_all, 5, UNKNOWN) \
  X(File_iwrite_at, 6, UNKNOWN) X(File_iwrite_at_all, 6, UNKNOWN) \
  X(File_iwrite_shared, 5, UNKNOWN) X(File_write_all_begin, 4, UNKNOWN) \
  X(File_write_all_end, 3, UNKNOWN) X(File_write_at_all_begin, 5, UNKNOWN) \
  X(File_write_at_all_end, 3, UNKNOWN) X(File_write_ordered_begin, 4, UNKNOWN) \
  X(File_write_ordered_end, 3, UNKNOWN)

/* The same, from MPI 4 on. */
#define SZ_TIMED_MPI4_CALLS(X) \
  X(Isendrecv, 12, UNKNOWN) X(Isendrecv_replace, 9, UNKNOWN) X(Psend_init, 9, UNKNOWN) \
  X(Precv_init, 9, UNKNOWN) X(Pready, 2, UNKNOWN) X(Pready_range, 3, UNKNOWN) \
  X(Pready_list, 3, UNKNOWN) X(Parrived, 3, UNKNOWN) X(Comm_idup_with_info, 4, UNKNOWN) \
  X(Comm_create_from_group, 5, UNKNOWN) X(Intercomm_create_from_groups, 8, UNKNOWN) \
  X(Put_c, 8, UNKNOWN) X(Get_c, 8, UNKNOWN) X(Accumulate_c, 9, UNKNOWN) \
  X(Barrier_init, 3, UNKNOWN) X(Bcast_init, 7, UNKNOWN) X(Reduce_init, 9, UNKNOWN) \
  X(Allreduce_init, 8, UNKNOWN) X(Scan_init, 8, UNKNOWN) X(Exscan_init, 8, UNKNOWN) \
  X(Gather_init, 10, UNKNOWN) X(Scatter_init, 10, UNKNOWN) X(Allgather_init, 9, UNKNOWN) \
  X(Alltoall_init, 9, UNKNOWN) X(Gatherv_init, 11, UNKNOWN) X(Scatterv_init, 11, UNKNOWN) \
  X(Allgatherv_init, 10, UNKNOWN) X(Alltoallv_init, 11, UNKNOWN) X(Alltoallw_init, 11, UNKNOWN) \
  X(Reduce_scatter_init, 8, UNKNOWN) X(Reduce_scatter_block_init, 8, UNKNOWN) \
  X(Neighbor_allgather_init, 9, UNKNOWN) X(Neighbor_allgatherv_init, 10, UNKNOWN) \
  X(Neighbor_alltoall_init, 9, UNKNOWN) X(Neighbor_alltoallv_init, 11, UNKNOWN) \
  X(Neighbor_alltoallw_init, 11, UNKNOWN) X(Bcast_c, 5, UNKNOWN) X(Reduce_c, 7, UNKNOWN) \
  X(Allreduce_c, 6, UNKNOWN) X(Scan_c, 6, UNKNOWN) X(Exscan_c, 6, UNKNOWN) \
  X(Gather_c, 8, UNKNOWN) X(Scatter_c, 8, UNKNOWN) X(Allgather_c, 7, UNKNOWN) \
  X(Alltoall_c, 7, UNKNOWN) X(Gatherv_c, 9, UNKNOWN) X(Scatterv_c, 9, UNKNOWN) \
  X(Allgatherv_c, 8, UNKNOWN) X(Alltoallv_c, 9, UNKNOWN) X(Alltoallw_c, 9, UNKNOWN) \
  X(Reduce_scatter_c, 6, UNKNOWN) X(Reduce_scatter_block_c, 6, UNKNOWN) X(Ibcast_c, 6, UNKNOWN) \
  X(Ireduce_c, 8, UNKNOWN) X(Iallreduce_c, 7, UNKNOWN) X(Iscan_c, 7, UNKNOWN) \
  X(Iexscan_c, 7, UNKNOWN) X(Igather_c, 9, UNKNOWN) X(Iscatter_c, 9, UNKNOWN) \
  X(Iallgather_c, 8, UNKNOWN) X(Ialltoall_c, 8, UNKNOWN) X(Igatherv_c, 10, UNKNOWN) \
  X(Iscatterv_c, 10, UNKNOWN) X(Iallgatherv_c, 9, UNKNOWN) X(Ialltoallv_c, 10, UNKNOWN) \
  X(Ialltoallw_c, 10, UNKNOWN) X(Ireduce_scatter_c, 7, UNKNOWN) \
  X(Ireduce_scatter_block_c, 7, UNKNOWN)

#define SZ_ALL_CALLS(X) \
  SZ_WRAPPED_CALLS(X) SZ_WRAPPED_MPI4_CALLS(X) SZ_TIMED_CALLS(X) SZ_TIMED_MPI4_CALLS(X)
// clang-format on

#define SZ_CALL_NUMBER(name, arity, kind) SZ_CALL_##name,
enum sz_call { SZ_ALL_CALLS(SZ_CALL_NUMBER) SZ_CALL_COUNT };

enum sz_call_kind {
  SZ_KIND_LIFE,
  SZ_KIND_POINT,
  SZ_KIND_WAIT,
  SZ_KIND_COLLECTIVE,
  SZ_KIND_GROUPING,
  SZ_KIND_UNKNOWN
};

struct sz_call_description {
  const char *name;
  enum sz_call_kind kind;
};

extern const struct sz_call_description SZ_CALLS[SZ_CALL_COUNT];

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
