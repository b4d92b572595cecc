-- Tries what the other scripts rely on. Returns the first command that does not work and why, or nothing.
local replication = redis.pcall('INFO', 'replication')
if type(replication) == 'table' then
  return {'INFO', replication.err or 'the reply is not text'}
elseif not string.find(replication, 'master_replid:', 1, true) then
  return {'INFO replication', 'the reply has no master_replid'}
end
local time = redis.pcall('TIME')
if time.err then
  return {'TIME', time.err}
end
-- Some proxies refuse a script that holds a key's name in a variable.
for _, key in ipairs(KEYS) do
  redis.pcall('EXISTS', key)
end
return {}
