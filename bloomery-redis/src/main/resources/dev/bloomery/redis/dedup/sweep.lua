-- Visits the shards in KEYS: creates missing ones, drops expired stages and keeps the shards from expiring.
-- A shard whose mark is in ARGV, from 3 on, has been warmed since it gave that mark, and is declared complete. The mark
-- changes when a shard loses keys.
-- Returns for each shard: for how long it has watched or -1 if it is complete, whether it is overfilled, and its mark.
local replies = {}
for i, name in ipairs(KEYS) do
  local head, stages, since = open(name)
  local mark = sub(head, 46, 61) .. string.format('%.0f', since)
  if ARGV[2 + i] == mark and since + window > now then
    since = now - window
    call('SETRANGE', name, '61', encode('<d', since))
  end
  call('PEXPIRE', name, string.format('%.0f', 2 * window + 600000))
  local overfilled = 0
  for at = HEAD_BYTES + 1, HEAD_BYTES + stages * STAGE_BYTES, STAGE_BYTES do
    local _, _, its_capacity, count = decode(STAGE, head, at)
    overfilled = count > its_capacity and 1 or overfilled
  end
  replies[i] = {since + window <= now and -1 or math.max(0, now - since), overfilled, mark}
end
return replies
