! Each rank puts its number into the next one's window. All then write what they got to a file, which
! rank 0 reads and prints.
program windows
  implicit none
  include 'mpif.h'
  integer :: rank, ranks, error, win, world, before, after, file, request, got
  integer :: status(MPI_STATUS_SIZE), all(8)
  integer, volatile, save :: memory(2)
  integer(kind=MPI_ADDRESS_KIND) :: bytes, place, base, unit
  integer(kind=MPI_OFFSET_KIND) :: offset
  logical :: found

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  memory = -1
  bytes = 8
  call MPI_Win_create(memory, bytes, 4, MPI_INFO_NULL, MPI_COMM_WORLD, win, error)
  call MPI_Win_get_attr(win, MPI_WIN_BASE, base, found, error)
  call MPI_Win_get_attr(win, MPI_WIN_DISP_UNIT, unit, found, error)
  call MPI_Win_get_attr(win, MPI_WIN_SIZE, bytes, found, error)
  call MPI_Win_get_group(win, world, error)
  call MPI_Group_incl(world, 1, [mod(rank + ranks - 1, ranks)], before, error)
  call MPI_Group_incl(world, 1, [mod(rank + 1, ranks)], after, error)
  call MPI_Win_post(before, 0, win, error)
  call MPI_Win_start(after, 0, win, error)
  place = 1
  call MPI_Put(rank, 1, MPI_INTEGER, mod(rank + 1, ranks), place, 1, MPI_INTEGER, win, error)
  call MPI_Win_complete(win, error)
  call MPI_Win_wait(win, error)
  call MPI_Win_free(win, error)
  if (rank == 0) print '(i0, 1x, i0, 2l2)', bytes, unit, base == loc(memory), win == MPI_WIN_NULL

  call MPI_File_open(MPI_COMM_WORLD, 'ring.dat  ', MPI_MODE_CREATE + MPI_MODE_RDWR, MPI_INFO_NULL, &
                     file, error)
  offset = 4
  call MPI_File_set_view(file, offset, MPI_INTEGER, MPI_INTEGER, 'native', MPI_INFO_NULL, error)
  call MPI_File_write_ordered(file, memory(2), 1, MPI_INTEGER, MPI_STATUS_IGNORE, error)
  call MPI_File_sync(file, error)
  offset = 0
  call MPI_File_iread_at(file, offset, all, 8, MPI_INTEGER, request, error)
  call MPI_Wait(request, status, error)
  call MPI_Get_count(status, MPI_INTEGER, got, error)
  call MPI_File_close(file, error)
  if (rank == 0) print '(l1, *(1x, i0))', file == MPI_FILE_NULL, all(1:got)
  call MPI_Finalize(error)
end program windows
