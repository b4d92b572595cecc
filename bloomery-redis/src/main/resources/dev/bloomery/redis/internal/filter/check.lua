-- For each chunk in KEYS, returns 1 if its stamp is good and 0 if not. ARGV has the offset of each one's stamp.
local replies = {}
for i, chunk in ipairs(KEYS) do
  local stamp = redis.pcall('GETRANGE', chunk, ARGV[i], ARGV[i] + 63)
  replies[i] = type(stamp) == 'string' and epoch_in(stamp) and 1 or 0
end
return replies
