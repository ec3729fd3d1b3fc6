-- The script runs as one coroutine, so the position in these loops is part of the game's state.

local function wait(seconds)
  for _ = 1, math.floor(seconds * 60) do coroutine.yield() end
end

local function ring(count, wave)
  local start = math.random(360)
  for i = 1, count do spawn(start + 360 * i / count, 0.9 + wave / 10, 1) end
end

local function spiral(count, wave)
  local start = math.random(360)
  for i = 1, count do
    spawn(start + 25 * i, 1.3 + wave / 10, 0.6)
    wait(0.2)
  end
end

for wave = 1, math.huge do
  announce(wave)
  ring(4 + wave, wave)
  wait(2)
  spiral(6 + 2 * wave, wave)
  wait(3)
  spawn(math.random(360), 0.6, 2 + wave / 2)
  wait(6)
end
