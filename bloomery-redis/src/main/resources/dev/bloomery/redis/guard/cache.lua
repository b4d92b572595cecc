-- One operation, named by ARGV[1], on a bucket of a cache (KEYS[1]) and some of its slots (the other keys).
-- A slot is a hash from questions to answers. The bucket is a sorted set of the slots that were cleared lately, each
-- scored with the time until which it is blocked, and of one member with a negative score: its birth.
local bucket, tokenLife = KEYS[1], tonumber(ARGV[2])
local MOST_ANSWERS_A_SLOT = 64

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function text(number)
  return string.format('%.0f', number)
end

-- A bucket that was evicted or flushed, or that comes from another primary, may have lost clearings. It is born again,
-- which voids every token and absence that it has issued.
local first = redis.call('ZRANGEBYSCORE', bucket, '-inf', '(0', 'WITHSCORES', 'LIMIT', 0, 1)
local newBirth = server .. '-' .. time[1] .. '-' .. time[2]
local birth, bornAt = first[1], -(first[2] or 0)
if not birth or string.sub(birth, 1, #server) ~= server then
  birth, bornAt = newBirth, now
  redis.call('UNLINK', bucket)
  redis.call('ZADD', bucket, text(-now), birth)
end

local function blocked_until(slot)
  return tonumber(redis.call('ZSCORE', bucket, string.sub(slot, -16)) or 0)
end

local function token(slot)
  return birth .. ':' .. text(blocked_until(slot))
end

local operations = {}

-- Voids every token and absence. No block is lost, so the bucket keeps its age.
function operations.rename()
  redis.call('ZREM', bucket, birth)
  redis.call('ZADD', bucket, text(-bornAt), newBirth)
  return {}
end

function operations.readValue()
  return {false, token(KEYS[2]), text(now)}
end

-- Until the bucket is as old as a write can be, a block that it has lost may still matter.
function operations.readAbsence(question, leastAge)
  if now - bornAt < tonumber(leastAge) or blocked_until(KEYS[2]) > now then
    return {false}
  elseif redis.call('HGET', KEYS[2], question) == birth then
    return {''}
  end
  return {false, token(KEYS[2]), text(now)}
end

-- A slot expires with the first of its answers, so none outlives its lifetime.
function operations.fillValue(question, given, givenAt, lifetime, value)
  local slot = KEYS[2]
  if given == token(slot) and now - givenAt < tokenLife then
    if redis.call('HLEN', slot) >= MOST_ANSWERS_A_SLOT then
      redis.call('UNLINK', slot)
    end
    local left = redis.call('PTTL', slot)
    redis.call('HSET', slot, question, value)
    if left < 0 or left > tonumber(lifetime) then
      redis.call('PEXPIRE', slot, lifetime)
    end
  end
  return {}
end

function operations.fillAbsence(question, given, givenAt, lifetime)
  return operations.fillValue(question, given, givenAt, lifetime, birth)
end

-- Each clearing raises the slot's score, and so changes its token. It is forgotten only when no older token is good.
function operations.clear(block)
  for i = 2, #KEYS do
    redis.call('UNLINK', KEYS[i])
    redis.call('ZADD', bucket, text(math.max(blocked_until(KEYS[i]) + 1, now + block)), string.sub(KEYS[i], -16))
  end
  redis.call('ZREMRANGEBYSCORE', bucket, 0, text(now - tokenLife))
  return {}
end

return operations[ARGV[1]](unpack(ARGV, 3))
