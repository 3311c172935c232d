! cg SIDE SOLVES: conjugate gradients solve Poisson's equation on a square of SIDE^2 points, of
! which each rank has some columns. Each iteration swaps a column with both neighbours and takes two
! global sums. The right side is made from a known solution, which each solve must find again.
program cg
  use mpi
  implicit none
  integer, parameter :: dp = kind(1d0)
  integer :: rank, ranks, side, solves, first, columns, solve, row, column, ierror
  real(dp) :: start_s, error
  ! Rows 0 and side + 1 are walls. Columns 0 and columns + 1 are walls, or the neighbours'.
  real(dp), allocatable, dimension(:, :) :: truth, direction
  real(dp), allocatable, dimension(:, :) :: right_side, solution, residual, image

  call MPI_Init(ierror)
  start_s = MPI_Wtime()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)
  side = whole_number(1)
  solves = whole_number(2)
  if (command_argument_count() /= 2 .or. side < ranks .or. side > 40000 .or. solves < 1) then
    if (rank == 0) write (0, '(a)') 'Usage: cg SIDE SOLVES (SIDE from the number of ranks to 40000)'
    call MPI_Finalize(ierror)
    stop 2
  end if

  first = side * rank / ranks
  columns = side * (rank + 1) / ranks - first
  allocate (truth(0:side + 1, 0:columns + 1), direction(0:side + 1, 0:columns + 1), source=0d0)
  allocate (right_side(side, columns), solution(side, columns), source=0d0)
  allocate (residual(side, columns), image(side, columns), source=0d0)
  ! With the neighbours' columns, so that the right side owes nothing to the messages.
  do column = max(0, 1 - first), min(columns + 1, side - first)
    do row = 1, side
      truth(row, column) = sin(real(row, dp) * (first + column))
    end do
  end do
  call apply_laplacian(truth, right_side)

  error = 0
  do solve = 1, solves
    call find_solution()
    error = error + sum((solution - truth(1:side, 1:columns))**2) / solves
  end do
  error = sqrt(global_sum(error)) / side
  if (rank == 0) then
    print '(2a)', 'Result: ', merge('right', 'WRONG', error < 1d-5)
    print '(3a)', 'Elapsed: ', trim(decimal(MPI_Wtime() - start_s)), ' s'
    flush (6)
  end if
  call MPI_Finalize(ierror)
  if (.not. error < 1d-5) stop 1

contains

  subroutine find_solution()
    real(dp) :: norm, old_norm, goal, step
    integer :: iteration
    solution = 0
    residual = right_side
    direction(1:side, 1:columns) = residual
    norm = global_sum(sum(residual**2))
    goal = 1d-22 * norm
    do iteration = 1, 10 * side
      call swap_columns()
      call apply_laplacian(direction, image)
      step = norm / global_sum(sum(direction(1:side, 1:columns) * image))
      solution = solution + step * direction(1:side, 1:columns)
      residual = residual - step * image
      old_norm = norm
      norm = global_sum(sum(residual**2))
      if (norm <= goal) exit
      direction(1:side, 1:columns) = residual + norm / old_norm * direction(1:side, 1:columns)
    end do
  end subroutine

  subroutine apply_laplacian(field, applied)
    real(dp), intent(in) :: field(0:side + 1, 0:columns + 1)
    real(dp), intent(out) :: applied(side, columns)
    applied = 4 * field(1:side, 1:columns) &
              - field(0:side - 1, 1:columns) - field(2:side + 1, 1:columns) &
              - field(1:side, 0:columns - 1) - field(1:side, 2:columns + 1)
  end subroutine

  subroutine swap_columns()
    integer :: left, right, status(MPI_STATUS_SIZE)
    left = merge(rank - 1, MPI_PROC_NULL, rank > 0)
    right = merge(rank + 1, MPI_PROC_NULL, rank < ranks - 1)
    call MPI_Sendrecv(direction(1, columns), side, MPI_DOUBLE_PRECISION, right, 0, &
                      direction(1, 0), side, MPI_DOUBLE_PRECISION, left, 0, &
                      MPI_COMM_WORLD, status, ierror)
    call MPI_Sendrecv(direction(1, 1), side, MPI_DOUBLE_PRECISION, left, 1, &
                      direction(1, columns + 1), side, MPI_DOUBLE_PRECISION, right, 1, &
                      MPI_COMM_WORLD, status, ierror)
  end subroutine

  real(dp) function global_sum(mine)
    real(dp), intent(in) :: mine
    call MPI_Allreduce(mine, global_sum, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierror)
  end function

  ! 0 if the argument is missing or no number.
  integer function whole_number(position)
    integer, intent(in) :: position
    character(32) :: text
    integer :: failure
    call get_command_argument(position, text)
    read (text, '(i32)', iostat=failure) whole_number
    if (failure /= 0) whole_number = 0
  end function

  character(32) function decimal(value)
    real(dp), intent(in) :: value
    write (decimal, '(f32.6)') value
    decimal = adjustl(decimal)
  end function

end program
