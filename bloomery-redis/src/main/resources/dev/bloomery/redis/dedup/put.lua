-- Ends a script: puts the keys whose numbers are in `puts`, and returns `lost`.
for _, i in ipairs(puts) do
  local name = KEYS[i]
  local head, stages = open(name)
  local start, _, _, current = find(name, head, stages, i)
  if not current then
    add(name, head, stages, start, i)
  end
end
return lost
