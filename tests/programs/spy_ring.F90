! A ring through each of the three Fortran bindings: -DF08, -DMODULE, or neither for mpif.h.
! Each rank sends the next 1 message of 400 B, 3 of 80 B and, reversed, the previous 1 of 48 B.
program ring
#if defined(F08)
  use mpi_f08
#elif defined(MODULE)
  use mpi
#endif
  implicit none
#if defined(F08)
  type(MPI_Request) :: requests(2)
  type(MPI_Comm) :: reversed
  type(MPI_Datatype) :: column
#else
#if !defined(MODULE)
  include 'mpif.h'
#endif
  integer :: requests(2), reversed, column
#endif
  integer :: rank, ranks, error, i
  double precision :: outgoing(100), incoming(100)

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  outgoing = rank

  call MPI_Irecv(incoming, 100, MPI_DOUBLE_PRECISION, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &
                 requests(1), error)
  call MPI_Send(outgoing, 50, MPI_DOUBLE_PRECISION, mod(rank + 1, ranks), 1, MPI_COMM_WORLD, error)
  call MPI_Wait(requests(1), MPI_STATUS_IGNORE, error)

  call MPI_Type_vector(5, 2, 4, MPI_DOUBLE_PRECISION, column, error)
  call MPI_Type_commit(column, error)
  call MPI_Recv_init(incoming, 1, column, MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, requests(1), error)
  call MPI_Send_init(outgoing, 1, column, mod(rank + 1, ranks), 2, MPI_COMM_WORLD, requests(2), &
                     error)
  do i = 1, 3
    call MPI_Startall(2, requests, error)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  end do

  call MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, reversed, error)
  call MPI_Sendrecv(outgoing, 6, MPI_DOUBLE_PRECISION, mod(ranks - rank, ranks), 3, incoming, 9, &
                    MPI_DOUBLE_PRECISION, MPI_ANY_SOURCE, 3, reversed, MPI_STATUS_IGNORE, error)
  call MPI_Allreduce(MPI_IN_PLACE, outgoing, 2, MPI_DOUBLE_PRECISION, MPI_SUM, reversed, error)
  if (rank == 0) print '(f0.1)', outgoing(1)
  call MPI_Finalize(error)
end program
