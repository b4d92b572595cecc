-- A chunk is its bits, then a stamp: 'BLM1', the primary's replication id (40 characters), and an epoch (20 digits).
local seal = 'BLM1' .. server

-- Returns the epoch, or nil if the chunk is gone, cut short, or was written on another primary.
local function epoch_in(stamp)
  if #stamp == 64 and string.sub(stamp, 1, 44) == seal then
    return tonumber(string.sub(stamp, 45))
  end
end

-- The same for a chunk. ARGV[1] and ARGV[2] must be the offsets of the stamp's first and last byte.
local function epoch_of(chunk)
  return epoch_in(redis.call('GETRANGE', chunk, ARGV[1], ARGV[2]))
end

-- The same for a writer. A chunk that misses a write must never look whole again, as it would if its slot moved back.
local function epoch_for_write(chunk)
  local epoch = epoch_of(chunk)
  if not epoch then
    redis.call('UNLINK', chunk)
  end
  return epoch
end
