-- One shard of a time-window filter. It is a single string, so it is lost whole or not at all: a header, then the bits
-- of its stages, oldest first. Each stage describes itself, so processes with different settings can share a shard.
--
-- ARGV[1] has the caller's settings, and ARGV[2] is a token that no other call has. ARGV[3] has 96 bytes for each key:
-- eight probes, each with 32 bits that pick a line, and then the offset of one bit in each of that line's words.
--
-- The header stays a string, and only the fields that are needed are decoded. A table for each stage would cost more
-- than all the calls to Redis.
local call, decode, encode, byte, sub = redis.call, struct.unpack, struct.pack, string.byte, string.sub
local STAGE, STAGE_BYTES, MAX_STAGES, HEAD_BYTES, BITS_START = '<ddI4I4I4B', 29, 16, 70, 534

local mode, window, claim_time, rate, capacity, lines, per_key = decode('<c1dddI4I4B', ARGV[1])
local token, probes = ARGV[2], ARGV[3]
local stamp = 'BLD1' .. mode .. server
local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

-- Writes the shard anew, without expired stages, and with `added` as a new stage if it is given. Growing the shard in
-- place would double its memory. Returns the header.
local function rewrite(name, added)
  local old = call('GET', name) or ''
  local birth, since, stages, kept, start = token, now, 0, HEAD_BYTES + 1, BITS_START + 1
  local headers, bits = '', ''
  if old ~= '' and (#old < BITS_START or sub(old, 1, 4) ~= 'BLD1') then
    error('the key ' .. name .. ' is not in version 1 of the dedup layout')
  end
  -- Another mode may hash keys otherwise, miss some, or put them before their work, so its stages are dropped.
  if sub(old, 5, 5) == mode then
    if sub(old, 1, #stamp) == stamp then
      birth, since = decode('<c16d', old, #stamp + 1)
    end
    stages = byte(old, HEAD_BYTES)
    while stages > 0 and now >= decode('<d', old, kept) + window do
      local closes, _, _, _, its_lines = decode(STAGE, old, kept)
      since, stages, kept, start = math.max(since, closes), stages - 1, kept + STAGE_BYTES, start + 64 * its_lines
    end
    headers, bits = sub(old, kept, kept + stages * STAGE_BYTES - 1), sub(old, start)
  end
  if added then
    stages, headers, bits = stages + 1, headers .. added, bits .. string.rep('\0', 64 * lines)
  end
  local head = stamp .. encode('<c16dB', birth, since, stages) .. headers
  head = head .. string.rep('\0', BITS_START - #head)
  call('SET', name, head .. bits, 'PX', string.format('%.0f', 2 * window + 600000))
  return head
end

-- Returns the header of a shard without expired stages, at least to the end of its last stage; the number of stages;
-- and the time since which the shard holds every key.
local function open(name)
  local head = call('GETRANGE', name, '0', '301')
  if #head == 302 then
    local its_stamp, _, since, stages, closes = decode('<c45c16dBd', head)
    if its_stamp == stamp and (stages == 0 or now < closes + window) then
      return stages > 8 and call('GETRANGE', name, '0', '533') or head, stages, since
    end
  end
  head = rewrite(name)
  local since, stages = decode('<dB', head, 62)
  return head, stages, since
end

-- The offset of the line that a probe picks in a stage.
local function line_at(start, its_lines, probe)
  local line = decode('<I4', probes, probe) * its_lines / 4294967296
  return start + 64 * (line - line % 1)
end

local function has_bits(line, probe)
  for word = 0, 7 do
    local place = byte(probes, probe + 4 + word)
    local bit_in_byte = place % 8
    if bit.band(byte(line, 8 * word + (place - bit_in_byte) / 8 + 1), bit.rshift(128, bit_in_byte)) == 0 then
      return false
    end
  end
  return true
end

local function holds(name, start, its_lines, its_per_key, from)
  for probe = from, from + 12 * (its_per_key - 1), 12 do
    local offset = line_at(start, its_lines, probe)
    if not has_bits(call('GETRANGE', name, offset, offset + 63), probe) then
      return false
    end
  end
  return true
end

-- Looks key number `i` up. Returns where the newest stage starts; whether any stage holds the key; whether one that
-- keeps the caller's rate does; and whether one that still takes keys does.
local function find(name, head, stages, i)
  local from = 96 * i - 95
  local pick, first, second, third = decode('<I4BBB', probes, from)
  local start, its_lines, found, within_rate, current = BITS_START, 0, false, false, false
  for at = HEAD_BYTES + 1, HEAD_BYTES + stages * STAGE_BYTES, STAGE_BYTES do
    start = start + 64 * its_lines
    its_lines = decode('<I4', head, at + 24)
    local line = pick * its_lines / 4294967296
    local bits = 8 * start + 512 * (line - line % 1)
    -- One or two bits rule most stages out, and cost less than a line.
    if call('GETBIT', name, bits + first) == 1 and call('GETBIT', name, bits + 64 + second) == 1
        and call('GETBIT', name, bits + 128 + third) == 1
        and holds(name, start, its_lines, byte(head, at + 28), from) then
      local closes, its_rate, its_capacity, count = decode(STAGE, head, at)
      found = true
      within_rate = within_rate or (count <= its_capacity and its_rate <= rate)
      current = current or (now < closes and its_rate <= rate)
    end
  end
  return start, found, within_rate, current
end

-- Adds key number `i`. With no room for another stage, the newest is overfilled. Returns the header.
local function add(name, head, stages, start, i)
  local at = HEAD_BYTES + (stages - 1) * STAGE_BYTES
  local closes, its_rate, its_capacity, count, its_lines, its_per_key = 0, 0, 0, 0, 0, 0
  if stages > 0 then
    closes, its_rate, its_capacity, count, its_lines, its_per_key = decode(STAGE, head, at + 1)
  end
  if now >= closes or count >= its_capacity or its_rate > rate then
    closes = math.max(now + math.ceil(window / 4), closes)
    if stages < MAX_STAGES then
      head = rewrite(name, encode(STAGE, closes, rate, capacity, 0, lines, per_key))
      at, start = at + STAGE_BYTES, start + 64 * its_lines
      count, its_lines, its_per_key = 0, lines, per_key
    else
      call('SETRANGE', name, at, encode('<d', closes))
      count = math.min(count, its_capacity)
    end
  end
  call('SETRANGE', name, at + 20, encode('<I4', count + 1))
  for probe = 96 * i - 95, 96 * i - 96 + 12 * its_per_key, 12 do
    local bits = 8 * line_at(start, its_lines, probe)
    local a, b, c, d, e, f, g, h = byte(probes, probe + 4, probe + 11)
    call('BITFIELD', name,
      'SET', 'u1', bits + a, '1', 'SET', 'u1', bits + 64 + b, '1',
      'SET', 'u1', bits + 128 + c, '1', 'SET', 'u1', bits + 192 + d, '1',
      'SET', 'u1', bits + 256 + e, '1', 'SET', 'u1', bits + 320 + f, '1',
      'SET', 'u1', bits + 384 + g, '1', 'SET', 'u1', bits + 448 + h, '1')
  end
  return head
end
