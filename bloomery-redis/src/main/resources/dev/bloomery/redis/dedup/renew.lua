-- Renews claims, and takes back those that have vanished. KEYS has their shards, then their claims.
-- With an exact check, put.lua then puts the keys again, because their shards may have been lost too.
local count, puts, lost = #KEYS / 2, {}, {}
for i = 1, count do
  local claim = KEYS[count + i]
  if call('GET', claim) == token then
    call('PEXPIRE', claim, claim_time)
  else
    call('SET', claim, token, 'NX', 'PX', claim_time)
    lost[#lost + 1] = i
  end
  puts[i] = mode ~= '\0' and i or nil
end
