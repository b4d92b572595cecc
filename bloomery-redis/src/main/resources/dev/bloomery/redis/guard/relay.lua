-- One operation, named by ARGV[1], on one key of a relayed change log. See dev.bloomery.guard.spi.RelayStore.
-- Nothing here needs a stamp: entries are numbered, and snapshots have checksums, so their readers notice any loss.
local key = KEYS[1]
local operations = {}

function operations.elect(candidate, millis)
  local leader = redis.call('GET', key)
  if leader and leader ~= candidate then
    return {0}
  elseif millis == '0' then
    redis.call('DEL', key)
  else
    redis.call('SET', key, candidate, 'PX', millis)
  end
  return {1}
end

-- An append that timed out is sent again, and may have been carried out.
function operations.append(number, entry, keep, millis)
  local added = redis.pcall('XADD', key, 'MAXLEN', keep, number .. '-0', 'e', entry)
  if type(added) == 'table' and not string.find(added.err, 'equal or smaller', 1, true) then
    return added
  end
  redis.call('PEXPIRE', key, millis)
  return {}
end

function operations.read(from, count)
  local reply = {}
  for _, entry in ipairs(redis.call('XRANGE', key, from, '+', 'COUNT', count)) do
    reply[#reply + 1] = string.sub(entry[1], 1, -3)
    reply[#reply + 1] = entry[2][2]
  end
  return reply
end

function operations.last()
  local last = redis.call('XREVRANGE', key, '+', '-', 'COUNT', 1)[1]
  return {last and string.sub(last[1], 1, -3) or '0'}
end

function operations.put(bytes, millis)
  redis.call('SET', key, bytes, 'PX', millis)
  return {}
end

function operations.get()
  return {redis.call('GET', key)}
end

return operations[ARGV[1]](unpack(ARGV, 2))
