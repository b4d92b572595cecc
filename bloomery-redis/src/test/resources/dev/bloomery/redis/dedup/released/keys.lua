-- Does the operation ARGV[3] for some keys, and returns a number for each. KEYS has their shards, then their claims if
-- the operation needs them. ARGV[4] has 98 bytes a key: the index of its shard in KEYS, whether to put it, its probes.
local NEW, MAYBE, COLD, BUSY, SATURATED = 0, 1, 2, 3, 4
local entries, shards, operations = ARGV[4], {}, {}

local function any()
  return true
end

local function exceeds_rate(stage)
  return not keeps_rate(stage)
end

local function takes_keys(stage)
  return is_open(stage) and stage.rate <= rate
end

local function take(claim)
  return call('SET', claim, token, 'NX', 'PX', claim_time) or call('GET', claim) == token
end

function operations.put(shard, from, wanted)
  if wanted and not find(shard, entries, from, takes_keys) then
    add(shard, entries, from)
  end
  return 0
end

function operations.claim(shard, from, put_first, claim)
  -- Without an exact check, a hit settles the key, and it needs no claim.
  if not put_first and find(shard, entries, from, keeps_rate) then
    return MAYBE
  end
  if not take(claim) then
    return BUSY
  end
  local stage = find(shard, entries, from, put_first and any or exceeds_rate)
  if put_first and not (stage and takes_keys(stage)) then
    add(shard, entries, from)
  end
  if stage then
    return put_first and MAYBE or SATURATED
  end
  return is_complete(shard) and NEW or COLD
end

-- These two return 1 if the claim was lost. They put the key again, since its shard may have been lost too.
function operations.renew(shard, from, wanted, claim)
  operations.put(shard, from, wanted)
  if call('GET', claim) == token then
    call('PEXPIRE', claim, claim_time)
    return 0
  end
  take(claim)
  return 1
end

function operations.release(shard, from, wanted, claim)
  operations.put(shard, from, wanted)
  return call('GET', claim) == token and 1 - call('DEL', claim) or 1
end

local operation, count, replies = operations[ARGV[3]], #entries / 98, {}
for i = 1, count do
  local at = 98 * (i - 1) + 1
  local index, wanted = byte(entries, at, at + 1)
  shards[index] = shards[index] or open(KEYS[index])
  replies[i] = operation(shards[index], at + 2, wanted == 1, KEYS[#KEYS - count + i])
end
return replies
