-- One operation, named by ARGV[1], on the record that a guard's processes share. See dev.bloomery.guard.spi.GuardRecord.
-- Only an exchange takes more than one record.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local function text(number)
  return string.format('%.0f', number)
end

local key, it, intact

local function open(name)
  local flat = redis.call('HGETALL', name)
  key, it = name, {}
  for i = 1, #flat, 2 do
    it[flat[i]] = flat[i + 1]
  end
  if it.format and it.format ~= '1' then
    error({err = 'ERR the guard\'s record has format ' .. it.format .. ', and this release knows only 1'})
  end
  -- A record from before a restart or a failover may have forgotten an alarm.
  intact = it.server == server
end

local function set(field, value)
  if it[field] ~= value then
    redis.call('HSET', key, field, value)
    it[field] = value
  end
end

local function owns(role, owner)
  return intact and it[role] == owner
end

local function content()
  local reply = {'now', text(now)}
  for field, value in pairs(it) do
    reply[#reply + 1] = field
    reply[#reply + 1] = value
  end
  return reply
end

local operations = {}

function operations.renew(role, owner, millis)
  if not owns(role, owner) then
    return {0}
  end
  set(role .. 'Until', text(now + millis))
  return {1}
end

function operations.lock(role, owner, millis)
  if intact and (not it[role] or tonumber(it[role .. 'Until']) <= now) then
    set(role, owner)
  end
  return operations.renew(role, owner, millis)
end

function operations.finish(owner, build)
  if not owns('rebuilder', owner) then
    return {0}
  end
  set('build', build)
  set('builtAt', text(now))
  return {1}
end

function operations.mark(owner, mark)
  if owns('follower', owner) then
    set('mark', mark)
  end
  return {1}
end

function operations.post(field, message)
  if not intact then
    return {0}
  end
  set(field, message)
  return {1}
end

function operations.withdraw(field, message)
  return {it[field] == message and redis.call('HDEL', key, field) or 0}
end

function operations.read()
  return content()
end

local REPORT = 10

local function exchange(name, settings, flips, hold, deletes, alarm, bypasses, rebuilder, rebuildTerm, follower, feedTerm)
  open(name)
  if not intact or tonumber(it.heldUntil) <= now or tonumber(flips) > tonumber(it.flips) then
    local changed = it['m:changed'] or (it.settings and it.settings ~= settings and text(now)) or nil
    local fresh = {format = '1', server = server, settings = settings, flips = flips, heldUntil = '0', alarms = '0',
      deletes = '0', ['m:changed'] = changed}
    redis.call('DEL', key)
    it, intact = {}, true
    for field, value in pairs(fresh) do
      set(field, value)
    end
  end
  if it.settings == settings then
    set('heldUntil', text(now + hold))
    set('alarms', text(it.alarms + alarm))
    set('deletes', text(it.deletes + deletes))
    operations.renew('rebuilder', rebuilder, rebuildTerm)
    operations.renew('follower', follower, feedTerm)
  else
    set('alarms', text(it.alarms + bypasses))
  end
  return content()
end

if ARGV[1] ~= 'exchange' then
  open(KEYS[1])
  return operations[ARGV[1]](unpack(ARGV, 2))
end

-- One guard's damaged record must not fail the others, so its reply is the error's text.
local replies = {}
for i, name in ipairs(KEYS) do
  local first = 2 + (i - 1) * REPORT
  local done, reply = pcall(exchange, name, unpack(ARGV, first, first + REPORT - 1))
  replies[i] = done and reply or tostring(type(reply) == 'table' and reply.err or reply)
end
return replies
