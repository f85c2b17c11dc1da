// Busy for long enough that V8 compiles it.
function hotLoop(rounds) {
  let x = 1;
  for (let i = 0; i < rounds; i++) x = (x * 31 + i) | 0;
  return x;
}

const start = process.cpuUsage();
while (process.cpuUsage(start).user < 150000) hotLoop(1000000);
