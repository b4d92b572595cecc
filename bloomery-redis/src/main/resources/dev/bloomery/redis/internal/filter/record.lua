-- One operation, named by ARGV[1], on a filter's record. Returns the record's fields as they are afterwards.
-- Every operation may be sent twice, because a client that reconnects repeats what was not answered.
local record, catalog, log = KEYS[1], KEYS[2], KEYS[3]
local operation = ARGV[1]
-- What the caller knew before. Its incarnation is '' if it knew no record, and its key type is '' if any will do.
local caller = {incarnation = ARGV[2], keyType = ARGV[3], lease = ARGV[4], maxWrite = ARGV[5], expiresAt = ARGV[6]}

local TOMBSTONE_MILLIS = 60000
local LOG_BYTES, LOG_ENTRY_BYTES = 2097152, 128

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function text(number)
  return string.format('%.0f', number)
end

local function load(key)
  local fields, flat = {}, redis.call('HGETALL', key)
  for i = 1, #flat, 2 do
    fields[flat[i]] = flat[i + 1]
  end
  return fields
end

local it = load(record)

local function set(field, value)
  redis.call('HSET', record, field, value)
  it[field] = value
end

local function clear(...)
  redis.call('HDEL', record, ...)
  for _, field in ipairs({...}) do
    it[field] = nil
  end
end

local function id_of(generation)
  return generation and string.match(generation, '^%x+')
end

local function reply()
  local flat = {}
  for field, value in pairs(it) do
    flat[#flat + 1] = field
    flat[#flat + 1] = value
  end
  return flat
end

-- The catalog lists every generation that may have chunks. It also tells a record that was lost from one that was
-- deleted or has expired: it outlives those by a minute, with 'ends' in the past.
local function keep_catalog()
  redis.call('HSET', catalog, 'ends', it.expiresAt)
  if it.expiresAt == '0' then
    for _, key in ipairs(KEYS) do
      redis.call('PERSIST', key)
    end
  else
    redis.call('PEXPIREAT', catalog, text(it.expiresAt + TOMBSTONE_MILLIS))
    redis.call('PEXPIREAT', log, it.expiresAt)
    redis.call('PEXPIREAT', record, it.expiresAt)
  end
end

local function incarnate()
  set('incarnation', string.sub(server, 1, 8) .. '-' .. time[1] .. '-' .. time[2])
  set('server', server)
  redis.call('UNLINK', log)
end

local function create(expires_at)
  local fields = {format = '1', keyType = caller.keyType, lease = caller.lease, maxWrite = caller.maxWrite,
    epoch = '0', sequence = '0', expiresAt = expires_at}
  for field, value in pairs(fields) do
    set(field, value)
  end
  incarnate()
  keep_catalog()
end

local function damage(reason)
  set('damage', it.damage or reason)
  if it.creating then
    clear('creating', 'claim', 'next')
  end
end

local function has_passed(at)
  return at and at ~= '0' and tonumber(at) <= now
end

local known = caller.incarnation ~= ''
-- If the caller last saw another primary, a deletion or an expiry here may be older than what the caller saw.
local moved = known and string.sub(caller.incarnation, 1, 8) ~= string.sub(server, 1, 8)

-- First, find out whether the record can be believed.
if not next(it) then
  local ends = redis.call('HGET', catalog, 'ends')
  local listed = ends and not has_passed(ends)
  local lost = listed or (known and not has_passed(caller.expiresAt) and (moved or not ends))
  local wanted = operation == 'create' or operation == 'lock'
  if lost and (known or wanted) then
    create(listed and ends or caller.expiresAt)
    damage('Redis lost its record')
  elseif wanted then
    create(operation == 'create' and ARGV[8] ~= '0' and text(now + ARGV[8]) or '0')
    if ARGV[7] == 'empty' then
      set('creating', '1')
      set('presumedNew', ends and 'ended' or '1')
    end
  else
    return {}
  end
elseif it.format ~= '1' or (caller.keyType ~= '' and caller.keyType ~= it.keyType) then
  return reply()
elseif it.server ~= server then
  incarnate()
  damage('its Redis primary has restarted or changed, so writes may be lost')
  clear('claim', 'next', 'presumedNew')
elseif known and caller.incarnation ~= it.incarnation and (it.presumedNew == '1' or (it.presumedNew and moved)) then
  damage('Redis lost it, and it was created again without its keys')
  clear('presumedNew')
end
if it.claim and has_passed(it.claimUntil) then
  clear('claim', 'next')
end
if tonumber(caller.maxWrite) > tonumber(it.maxWrite) then
  set('maxWrite', caller.maxWrite)
end

local operations = {}

function operations.read() end

function operations.create(start)
  if start == 'unfilled' and it.creating then
    clear('creating', 'claim', 'next')
  end
end

function operations.damage(id, reason)
  if id == id_of(it.live) then
    damage(reason)
  end
end

-- Whatever is wrong with the live generation may be wrong with one that is being filled.
function operations.distrust(reason)
  damage(reason)
  clear('claim', 'next')
end

-- The fields 'claim' and 'claimUntil' are the lock of the replacement under way.
function operations.lock(start, id, chunks, millis)
  if it.claim or (start == 'empty' and not it.creating) then
    return
  end
  redis.call('HSET', catalog, id, chunks)
  keep_catalog()
  set('claim', id)
  set('claimUntil', text(now + millis))
  if start ~= 'empty' then
    clear('creating')
  end
end

function operations.renew(id, millis)
  if it.claim == id then
    set('claimUntil', text(now + millis))
  end
end

function operations.publish(generation)
  if it.claim == id_of(generation) and not it.next and not it.old then
    set('epoch', text(it.epoch + 1))
    set('next', generation)
  end
end

function operations.switch(id)
  if id_of(it.next) == id then
    set('epoch', text(it.epoch + 1))
    if it.live then
      set('old', it.live)
    end
    set('live', it.next)
    set('liveSince', text(now))
    if not it.creating then
      clear('presumedNew')
    end
    clear('claim', 'claimUntil', 'next', 'damage', 'creating')
    redis.call('UNLINK', log)
  end
end

function operations.abandon(id)
  if it.claim == id then
    clear('claim', 'claimUntil', 'next')
  end
end

function operations.swept(id)
  redis.call('HDEL', catalog, id)
  if id_of(it.old) == id then
    clear('old')
  end
end

function operations.append(incarnation, epoch, hashes)
  if it.incarnation ~= incarnation or it.epoch ~= epoch or it.damage then
    return
  end
  -- The number comes first: entries are found from the end, so a number without an entry hides none.
  set('sequence', text(it.sequence + 1))
  local entries = redis.call('RPUSH', log, hashes)
  local bytes = (entries > 1 and it.logBytes or 0) + #hashes + LOG_ENTRY_BYTES
  while bytes > LOG_BYTES and entries > 1 do
    bytes = bytes - #redis.call('LPOP', log) - LOG_ENTRY_BYTES
    entries = entries - 1
  end
  set('logBytes', text(bytes))
  if it.expiresAt ~= '0' then
    redis.call('PEXPIREAT', log, it.expiresAt)
  end
end

-- Adds 'entries' to the reply only if the log still has every one after the position.
function operations.follow(position)
  local behind = it.sequence - position
  if behind == 0 then
    it.entries = ''
  elseif behind > 0 and behind <= redis.call('LLEN', log) then
    it.entries = table.concat(redis.call('LRANGE', log, -behind, -1))
  end
end

function operations.expire(millis)
  set('expiresAt', millis == '0' and '0' or text(now + millis))
  keep_catalog()
end

-- Adds 'generations' to the reply: the id and the number of chunks of each one in the catalog.
function operations.list()
  local generations = {}
  for id, chunks in pairs(load(catalog)) do
    if id ~= 'ends' then
      generations[#generations + 1] = id .. ':' .. chunks
    end
  end
  it.generations = table.concat(generations, ' ')
end

function operations.delete()
  operations.list()
  redis.call('UNLINK', record, catalog, log)
  redis.call('HSET', catalog, 'ends', text(now))
  redis.call('PEXPIRE', catalog, TOMBSTONE_MILLIS)
  it = {generations = it.generations}
end

operations[operation](unpack(ARGV, 7))
return reply()
