-- Runs before every script whose data must not have gone back in time, and defines `server`.
-- A primary takes a new replication id whenever it starts or is promoted, so data that is stamped with the current
-- one has been on this primary, without a break, since it was stamped.
local replication = redis.call('INFO', 'replication')
if not string.find(replication, 'role:master', 1, true) then
  return redis.error_reply('READONLY this server is a replica, and Bloomery uses only primaries')
end
local _, before_id = string.find(replication, 'master_replid:', 1, true)
if not before_id then
  return redis.error_reply('ERR this server does not report master_replid, so lost writes could not be noticed')
end
local server = string.sub(replication, before_id + 1, before_id + 40)
