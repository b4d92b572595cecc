-- Claims keys and looks them up. With an exact check, it also puts them. KEYS has their shards, then their claims.
-- Returns the time, and then for each key a result, which strings may follow. They let the caller prepare the release:
-- the shard's header if the key was put; or else that header and the key's lines in the newest stage.
local NEW, MAYBE, COLD, BUSY, SATURATED = 0, 1, 2, 3, 4
local count, put_first, replies = #KEYS / 2, mode ~= '\0', {now}

for i = 1, count do
  local name, claim, last = KEYS[i], KEYS[count + i], #replies + 1
  local head, stages, since = open(name)
  local start, found, within_rate, current = find(name, head, stages, i)
  if within_rate and not put_first then
    replies[last] = MAYBE -- Without an exact check, a hit settles the key, and it needs no claim.
  elseif not (call('SET', claim, token, 'NX', 'PX', claim_time) or call('GET', claim) == token) then
    replies[last] = BUSY
  else
    replies[last] = found and (put_first and MAYBE or SATURATED) or (since + window <= now and NEW or COLD)
    if put_first then
      replies[last + 1] = not current and add(name, head, stages, start, i) or nil
    elseif stages > 0 then
      local its_lines, its_per_key = decode('<I4B', head, HEAD_BYTES + stages * STAGE_BYTES - 4)
      replies[last + 1] = head
      for n = 1, its_per_key do
        local offset = line_at(start, its_lines, 96 * i - 107 + 12 * n)
        replies[last + 1 + n] = call('GETRANGE', name, offset, offset + 63)
      end
    end
  end
end
return replies
