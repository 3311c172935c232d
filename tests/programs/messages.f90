! Fortran's handles, statuses and communicators; and STOP, by which the ranks end at different times.
program messages
  use mpi
  implicit none
  integer :: rank, ranks, previous, error, which, items, total, turn, part
  integer :: requests(2), status(MPI_STATUS_SIZE), statuses(MPI_STATUS_SIZE, 2)
  integer :: sent(20000), got(20001)

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  previous = mod(rank + ranks - 1, ranks)
  do turn = 1, 2
    sent = rank + turn
    call MPI_Isend(sent, size(sent), MPI_INTEGER, mod(rank + 1, ranks), turn, MPI_COMM_WORLD, &
                   requests(1), error)
    call MPI_Irecv(got, size(got), MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &
                   requests(2), error)
    if (turn == 1) then
      call MPI_Waitall(2, requests, statuses, error)
      status = statuses(:, 2)
    else
      call MPI_Wait(requests(1), MPI_STATUS_IGNORE, error)
      call MPI_Waitany(2, requests, which, status, error)
      if (which /= 2) print '(a)', 'WRONG: the index'
    end if
    call MPI_Get_count(status, MPI_INTEGER, items, error)
    if (any(requests /= MPI_REQUEST_NULL)) print '(a)', 'WRONG: a handle'
    if (status(MPI_SOURCE) /= previous .or. status(MPI_TAG) /= turn) print '(a)', 'WRONG: a status'
    if (items /= size(sent) .or. any(got(:items) /= previous + turn)) print '(a)', 'WRONG: a value'
  end do
  do turn = 1, 4
    call MPI_Comm_split(MPI_COMM_WORLD, merge(0, 1, rank == mod(turn, ranks)), rank, part, error)
    call MPI_Allreduce(1, total, 1, MPI_INTEGER, MPI_SUM, part, error)
    if (total /= merge(1, ranks - 1, rank == mod(turn, ranks))) print '(a)', 'WRONG: a sum'
    call MPI_Comm_free(part, error)
    if (part /= MPI_COMM_NULL) print '(a)', 'WRONG: a freed communicator'
  end do
  call MPI_Reduce(1, total, 1, MPI_INTEGER, MPI_SUM, 0, MPI_COMM_WORLD, error)
  if (rank == 0) print '(a, i0, a)', 'all ', total, ' ranks right'
  call MPI_Finalize(error)
  stop
end program messages
