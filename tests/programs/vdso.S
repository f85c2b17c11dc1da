/* Like the vdso of many x86-64 kernels: what it exports is only a jump to a function without a symbol. */
	.text
.Lreal:
	.cfi_startproc
	nop
	.skip 200, 0x90
	ret
	.cfi_endproc

	.globl __vdso_clock_gettime, clock_gettime
	.type __vdso_clock_gettime, @function
	.type clock_gettime, @function
__vdso_clock_gettime:
clock_gettime:
	jmp .Lreal
	.size __vdso_clock_gettime, . - __vdso_clock_gettime
	.size clock_gettime, . - clock_gettime

	.cfi_startproc
	ret
	.cfi_endproc
