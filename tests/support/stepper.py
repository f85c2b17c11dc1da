"""Single-steps programs/stepped.c under qemu-user, and keeps the registers and stack of every instruction."""

import dataclasses
import socket
import struct
import subprocess
import tempfile
import time
from pathlib import Path

from support import elf, perf_file
from support.requirements import require_tools
from support.perf_file import Event, PerfFile

_GDB_SIGTRAP = 5
_CHUNK_SIZE = 1024


@dataclasses.dataclass(frozen=True)
class Architecture:
    name: str
    compiler: str
    emulator: tuple[str, ...]
    perf_mask: int
    perf_order: tuple[int, ...]  # the gdb register number of each bit in perf_mask
    fp: int
    sp: int
    pc: int


# Unwinding ignores the flags and segment registers, so they get the value of rax.
X86_64 = Architecture("x86_64", "gcc", ("qemu-x86_64",), 0xff0fff, (*range(8), 16, 0, 0, 0, *range(8, 16)), 6, 7, 16)
AARCH64 = Architecture("aarch64", "aarch64-linux-gnu-gcc", ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"),
                       2**33 - 1, tuple(range(33)), 29, 31, 32)
LINK_REGISTER = 30


@dataclasses.dataclass
class Step:
    registers: tuple[int, ...]
    stack: bytes


@dataclasses.dataclass
class Trace:
    architecture: Architecture
    mappings: list[tuple[str, int, int, int]]  # path, start, length, offset
    steps: list[Step]

    def _start_recording(self, event: Event) -> PerfFile:
        recording = PerfFile(event, architecture=self.architecture.name)
        recording.add_comm("stepped")
        for mapping in self.mappings:
            recording.add_mmap(*mapping)
        return recording

    def write_dwarf_recording(self, path: Path) -> Path:
        """Writes the steps as `perf record --call-graph dwarf` would record them."""
        fields = Event.sample_type | perf_file.REGS_USER | perf_file.STACK_USER
        recording = self._start_recording(Event(sample_type=fields, registers=self.architecture.perf_mask))
        for step in self.steps:
            recording.add_sample(step.registers[self.architecture.pc], stack=step.stack,
                                 registers=[step.registers[i] for i in self.architecture.perf_order])
        return recording.write(path)

    def write_callchain_recording(self, path: Path) -> Path:
        """Writes the steps as `perf record -g` would: frame-pointer chains and, on AArch64, the link register."""
        has_link = self.architecture is AARCH64
        recording = self._start_recording(
            Event(sample_type=Event.sample_type | perf_file.REGS_USER * has_link, registers=has_link << LINK_REGISTER))
        for step in self.steps:
            frame, bottom, pc = (step.registers[i] for i in
                                 (self.architecture.fp, self.architecture.sp, self.architecture.pc))
            chain = [perf_file.CONTEXT_USER, pc]
            while 0 <= frame - bottom <= len(step.stack) - 16 and len(chain) < 100:
                frame, caller = struct.unpack_from("<QQ", step.stack, frame - bottom)
                chain.append(caller & 2**48 - 1)
            recording.add_sample(pc, chain, registers=step.registers[LINK_REGISTER:LINK_REGISTER + 1] * has_link)
        return recording.write(path)


class _GdbClient:
    """A client of gdb's remote serial protocol."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection

    def send_packet(self, packet: str) -> str:
        self.connection.sendall(f"+${packet}#{sum(packet.encode()) % 256:02x}".encode())
        reply = b""
        while reply[-3:-2] != b"#":
            received = self.connection.recv(65536)
            assert received, "qemu closed the gdb connection"
            reply += received
        return reply[reply.index(b"$") + 1:-3].decode()

    def read_memory(self, start: int, end: int) -> bytes:
        return bytes.fromhex("".join(self.send_packet(f"m{address:x},{min(_CHUNK_SIZE, end - address):x}")
                                     for address in range(start, end, _CHUNK_SIZE)))


def _step_through(stub: _GdbClient, architecture: Architecture, begin: int, end: int) -> list[Step]:
    def read_registers() -> tuple[int, ...]:
        return struct.unpack_from(f"<{architecture.pc + 1}Q", bytes.fromhex(stub.send_packet("g")))

    top = read_registers()[architecture.sp]
    for packet in f"Z0,{begin:x},1", "c", f"z0,{begin:x},1":
        stub.send_packet(packet)
    steps = []
    while (current := read_registers())[architecture.pc] != end:
        steps.append(Step(current, stub.read_memory(current[architecture.sp], top)))
        signal = int(stub.send_packet("s")[1:3], 16)
        if signal != _GDB_SIGTRAP:
            stub.send_packet(f"vCont;S{signal:02x}")
    return steps


def trace_program(architecture: Architecture, binary: Path, cpu: str) -> Trace:
    """Single-steps `binary`, which must not be position-independent, from begin() to end()."""
    require_tools(architecture.emulator[0])
    address = elf.read_symbols(binary)
    with tempfile.TemporaryDirectory() as directory, socket.socket(socket.AF_UNIX) as connection:
        qemu = subprocess.Popen([*architecture.emulator, "-cpu", cpu, "-g", f"{directory}/gdb", binary],
                                stdout=subprocess.PIPE, text=True, cwd=directory)
        try:
            while connection.connect_ex(f"{directory}/gdb") != 0:
                assert qemu.poll() is None
                time.sleep(0.01)
            connection.settimeout(60)
            steps = _step_through(_GdbClient(connection), architecture, address["begin"], address["end"])
        finally:
            qemu.kill()
            maps = qemu.communicate()[0]
    mappings = []
    for row in map(str.split, maps.splitlines()):
        start, end = (int(word, 16) for word in row[0].split("-"))
        if len(row) > 5 and row[5].startswith("/"):
            mappings.append((row[5], start, end - start, int(row[2], 16)))
    return Trace(architecture, mappings, steps)
