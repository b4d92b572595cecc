-- Frees claims, and makes sure that the filter has their keys. KEYS has their shards, then their claims.
-- Returns the numbers of the keys whose claim was lost.
--
-- ARGV[4] has a byte for each key: 255 if it is not to be put, or else the number of writes that the caller prepared.
-- From ARGV[5] on, each key to put has the start of its shard as the caller saw it, and an offset and bytes for each
-- write. If the shard still starts so, those writes are all that the key needs. If not, put.lua follows.
-- A key's writes may build on those of an earlier key of its shard, so after one mismatch that shard gets no more.
local puts, lost = {}, {}
do
  local call, count, at, changed = redis.call, #KEYS / 2, 5, {}
  for i = 1, count do
    local writes = string.byte(ARGV[4], i)
    if writes < 255 then
      local name, seen = KEYS[i], ARGV[at]
      if seen ~= '' and not changed[name] and call('GETRANGE', name, '0', #seen - 1) == seen then
        for write = at + 1, at + 2 * writes, 2 do
          call('SETRANGE', name, ARGV[write], ARGV[write + 1])
        end
      else
        puts[#puts + 1], changed[name] = i, true
      end
      at = at + 1 + 2 * writes
    end
  end
  local owners, own = call('MGET', unpack(KEYS, count + 1)), {}
  for i = 1, count do
    if owners[i] == ARGV[2] then
      own[#own + 1] = KEYS[count + i]
    else
      lost[#lost + 1] = i
    end
  end
  if #own > 0 then
    call('DEL', unpack(own))
  end
  if #puts == 0 then
    return lost
  end
end
