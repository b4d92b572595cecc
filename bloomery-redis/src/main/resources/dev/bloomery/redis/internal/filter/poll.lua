-- Asks whether the records of several filters have changed, and reads their logs. It writes nothing.
-- For each filter, KEYS has its record and its log. ARGV has the fingerprint of the caller's view, and a position in
-- the log or '' for none. Each reply is the log's last number and the entries after the position. It is empty if the
-- caller must run record.lua, which decides what a change means.
local call, args = redis.call, ARGV
local replies, bytes_left = {}, 2097152

local function poll(record, log, fingerprint, position)
  -- From the third field on, this is View.FINGERPRINT.
  local it = call('HMGET', record, 'server', 'sequence',
    'incarnation', 'format', 'epoch', 'damage', 'creating', 'claim', 'old', 'expiresAt', 'maxWrite')
  if it[3] and it[1] ~= server then
    return {}
  end
  for field = 3, #it do
    it[field] = it[field] and '=' .. it[field] or ''
  end
  if table.concat(it, ' ', 3) ~= fingerprint then
    return {}
  end
  local sequence = tonumber(it[2]) or 0
  local behind = position == '' and 0 or sequence - position
  if behind == 0 then
    return {sequence, ''}
  elseif behind < 0 or bytes_left <= 0 or behind > call('LLEN', log) then
    return {}
  end
  local entries = table.concat(call('LRANGE', log, -behind, -1))
  bytes_left = bytes_left - #entries
  return {sequence, entries}
end

for i = 1, #KEYS / 2 do
  -- A key of the wrong type must not fail the other filters.
  local ok, reply = pcall(poll, KEYS[2 * i - 1], KEYS[2 * i], args[2 * i - 1], args[2 * i])
  replies[i] = ok and reply or {}
end
return replies
