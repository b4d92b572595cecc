-- One shard of a time-window filter. It is a single string, so it is lost whole or not at all: a header, then the bits
-- of its stages, oldest first. Each stage describes itself, so processes with different settings can share a shard.
-- ARGV[1] has the caller's settings, and ARGV[2] is a token that no other call has.
local call, decode, encode = redis.call, struct.unpack, struct.pack
local byte, sub, format, floor = string.byte, string.sub, string.format, math.floor
local band, bor, lshift, rshift = bit.band, bit.bor, bit.lshift, bit.rshift

local MAX_STAGES, HEAD, HEAD_BYTES, STAGE, STAGE_BYTES = 16, '<c4Bc40c16dB', 70, '<ddI4I4I4B', 29
local BITS_START = HEAD_BYTES + MAX_STAGES * STAGE_BYTES
local LINE = '<iiiiiiiiiiiiiiii'

local mode, window, claim_time, rate, capacity, lines, per_key = decode('<BdddI4I4B', ARGV[1])
local token = ARGV[2]
local time = call('TIME')
local now = time[1] * 1000 + floor(time[2] / 1000)
local slice = math.ceil(window / 4)
local lifetime = format('%.0f', 2 * window + 600000)

local function stage_header(stage)
  return encode(STAGE, stage.closes, stage.rate, stage.capacity, stage.count, stage.lines, stage.per_key)
end

local function header(shard)
  local parts = {encode(HEAD, 'BLD1', mode, server, shard.birth, shard.since, #shard)}
  for i, stage in ipairs(shard) do
    parts[i + 1] = stage_header(stage)
  end
  return table.concat(parts) .. string.rep('\0', (MAX_STAGES - #shard) * STAGE_BYTES)
end

-- Writes the shard anew, with zeros for a stage that has no place yet. Growing it in place would double its memory.
local function rewrite(shard)
  local old = #shard > 0 and call('GET', shard.name)
  local parts, at = {header(shard)}, BITS_START
  for i, stage in ipairs(shard) do
    local size = stage.lines * 64
    parts[i + 1] = stage.at and sub(old, stage.at + 1, stage.at + size) or string.rep('\0', size)
    stage.at, at = at, at + size
  end
  call('SET', shard.name, table.concat(parts), 'PX', lifetime)
end

-- Returns the shard without its expired stages. It holds every key that was put after `since`.
local function open(name)
  local shard = {name = name, birth = token, since = now}
  local head = call('GETRANGE', name, '0', BITS_START - 1)
  local changed = true
  if head ~= '' then
    if #head < BITS_START or sub(head, 1, 4) ~= 'BLD1' then
      error('the key ' .. name .. ' is not in version 1 of the dedup layout')
    end
    local _, its_mode, its_server, birth, since, stages = decode(HEAD, head)
    if its_mode ~= mode then
      stages = 0 -- Another mode may hash keys otherwise, miss some, or put them before their work.
    elseif its_server == server then
      shard.birth, shard.since, changed = birth, since, false
    end
    local at = BITS_START
    for i = 0, stages - 1 do
      local closes, r, c, count, l, p = decode(STAGE, head, HEAD_BYTES + i * STAGE_BYTES + 1)
      if now < closes + window then
        shard[#shard + 1] = {closes = closes, rate = r, capacity = c, count = count, lines = l, per_key = p, at = at}
      else
        shard.since, changed = math.max(shard.since, closes), true
      end
      at = at + l * 64
    end
  end
  if changed then
    rewrite(shard)
  end
  return shard
end

local function is_complete(shard)
  return shard.since + window <= now
end

local function keeps_rate(stage)
  return stage.count <= stage.capacity and stage.rate <= rate
end

-- A key has eight probes of twelve bytes: 32 bits that pick a line, then a byte for the bit in each of its words.
local function read_line(shard, stage, probes, at)
  local offset = stage.at + 64 * floor(decode('<I4', probes, at) * stage.lines / 4294967296)
  local start = format('%d', offset) -- Redis would format a number as a float, which is slower.
  return call('GETRANGE', shard.name, start, format('%d', offset + 63)), start
end

local function holds(shard, stage, probes, from)
  for at = from, from + 12 * (stage.per_key - 1), 12 do
    local line = read_line(shard, stage, probes, at)
    for word = 0, 7 do
      local place = byte(probes, at + 4 + word)
      if band(byte(line, 8 * word + rshift(place, 3) + 1), lshift(1, band(place, 7))) == 0 then
        return false
      end
    end
  end
  return true
end

-- The newest stage that holds the key and passes the test.
local function find(shard, probes, from, test)
  for i = #shard, 1, -1 do
    if test(shard[i]) and holds(shard, shard[i], probes, from) then
      return shard[i]
    end
  end
end

local function is_open(stage)
  return now < stage.closes
end

-- Adds a key that no open stage holds. With no room for another stage, the newest is overfilled.
local function add(shard, probes, from)
  local stage = shard[#shard]
  if not stage or not is_open(stage) or stage.count >= stage.capacity or stage.rate > rate then
    local closes = math.max(now + slice, stage and stage.closes or 0)
    if #shard < MAX_STAGES then
      stage = {closes = closes, rate = rate, capacity = capacity, count = 0, lines = lines, per_key = per_key}
      shard[#shard + 1] = stage
      rewrite(shard)
    else
      stage.closes = closes
    end
  end
  stage.count = math.min(stage.count, stage.capacity) + 1
  call('SETRANGE', shard.name, HEAD_BYTES + (#shard - 1) * STAGE_BYTES, stage_header(stage))
  for at = from, from + 12 * (stage.per_key - 1), 12 do
    local line, start = read_line(shard, stage, probes, at)
    local halves = {decode(LINE, line)}
    for word = 0, 7 do
      local place = byte(probes, at + 4 + word)
      local half = 2 * word + (place < 32 and 1 or 2)
      halves[half] = bor(halves[half], lshift(1, place)) -- The shift is taken modulo 32.
    end
    call('SETRANGE', shard.name, start, encode(LINE, unpack(halves, 1, 16)))
  end
end
