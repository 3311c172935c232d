! Every rank opens the same file on the same unit, as programs do with their input.
program own_unit
  use mpi
  implicit none
  character(len=4096) :: path
  integer :: error, number
  call MPI_Init(error)
  call get_environment_variable("INPUT", path)
  open (unit=11, file=path, status="old", action="read")
  call MPI_Barrier(MPI_COMM_WORLD, error)
  read (11, *) number
  print "(i0)", number
  call MPI_Finalize(error)
end program
