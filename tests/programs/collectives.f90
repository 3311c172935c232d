! Non-blocking, persistent and neighbourhood collectives, through the Fortran bindings.
program collectives
  implicit none
  include 'mpif.h'
  integer :: rank, ranks, error, request, ring, kind, round, i
  integer :: own(1), total(1), blocks(16), sides(2), got(2), counts(2), types(2), weights(2)
  integer(kind=MPI_ADDRESS_KIND) :: places(2)
  logical :: right
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)

  blocks = [(100 * rank + i, i = 0, 15)]
  call MPI_Ialltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, blocks, 1, MPI_INTEGER, MPI_COMM_WORLD, &
                     request, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  right = all(blocks(1:ranks) == [(100 * i + rank, i = 0, ranks - 1)])

  call MPI_Allreduce_init(own, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &
                          request, error)
  do round = 1, 3
    own = round
    call MPI_Start(request, error)
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
    right = right .and. total(1) == round * ranks
  end do
  call MPI_Request_free(request, error)

  sides = [modulo(rank - 1, ranks), modulo(rank + 1, ranks)]
  weights = 1
  call MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 2, sides, weights, 2, sides, weights, &
                                      MPI_INFO_NULL, .false., ring, error)
  call MPI_Topo_test(ring, kind, error)
  counts = 1
  types = MPI_INTEGER
  places = [0, 4]
  blocks(1:2) = [10 * rank, 10 * rank + 1]
  call MPI_Neighbor_alltoallw(blocks, counts, places, types, got, counts, places, types, ring, error)
  right = right .and. kind == MPI_DIST_GRAPH .and. all(got == 10 * sides + [1, 0])
  call MPI_Comm_free(ring, error)

  own = merge(1, 0, right)
  call MPI_Reduce(own, total, 1, MPI_INTEGER, MPI_SUM, 0, MPI_COMM_WORLD, error)
  if (rank == 0) print '(i0, a)', total(1), ' ranks right'
  call MPI_Finalize(error)
end program
