-- Has put.lua put every key. KEYS has their shards.
local puts, lost = {}, {}
for i = 1, #KEYS do
  puts[i] = i
end
