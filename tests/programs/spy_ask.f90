! Asks for its own figures before and after it touches 50 MB.
program ask
  implicit none
  double precision :: before(8), after(8)
  double precision, allocatable, volatile :: memory(:)
  call smpi_zoo_usage(before)
  allocate (memory(6250000))
  memory = 1
  deallocate (memory)
  call smpi_zoo_usage(after)
  print '(f0.0, 1x, f0.0)', after(5) - before(5), after(8)
end program
