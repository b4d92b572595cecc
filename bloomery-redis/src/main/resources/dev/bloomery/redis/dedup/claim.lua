-- Claims keys and looks them up. With an exact check, it also puts them. KEYS has their shards, then their claims.
-- Returns the time, and then for each key its result plus 8 times its shard's stages. Strings may follow, which let the
-- caller prepare the release: the shard's header if the key was put; or else that header and the key's lines in the
-- newest stage.
--
-- ARGV[4] has a plan for each key, as ClaimPlans writes it. It serves a new key in a shard that is as the caller
-- expects. Any other key goes by find and add. ARGV[5] is the claim's time.
local NEW, MAYBE, COLD, BUSY, SATURATED = 0, 1, 2, 3, 4
local LINE, band, bor = '<iiiiiiiiiiiiiiii', bit.band, bit.bor
local count, put_first, replies, plans, plan = #KEYS / 2, mode ~= '\0', {now}, ARGV[4], 1

-- Reads the key's first line in each stage. If all have the planned size and lack the key, returns the newest one's
-- line, that line's offset, and where the plan goes on.
local function rule_out(name, head, stages, i, at)
  local a, a_bit, b, b_bit, c, c_bit = byte(plans, at, at + 5)
  local line, from, to
  at = at + 6
  for field = HEAD_BYTES + 25, HEAD_BYTES + stages * STAGE_BYTES, STAGE_BYTES do
    if decode('<I4', head, field) ~= lines then
      return
    end
    from, to, at = decode('ss', plans, at)
    line = call('GETRANGE', name, from, to)
    if band(byte(line, a), a_bit) ~= 0 and band(byte(line, b), b_bit) ~= 0 and band(byte(line, c), c_bit) ~= 0
        and has_bits(line, 96 * i - 95) then
      return
    end
  end
  return line, from, at
end

local function with_bits(line, at)
  local a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p = decode(LINE, line)
  local A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P = decode(LINE, plans, at)
  return encode(LINE, bor(a, A), bor(b, B), bor(c, C), bor(d, D), bor(e, E), bor(f, F), bor(g, G), bor(h, H),
    bor(i, I), bor(j, J), bor(k, K), bor(l, L), bor(m, M), bor(n, N), bor(o, O), bor(p, P))
end

for i = 1, count do
  local name, claim, last = KEYS[i], KEYS[count + i], #replies + 1
  local head, stages, since = open(name)
  local planned_stages, next_plan, count_offset, at = decode('<BI4s', plans, plan)
  local line, from, to, keys, start, found, within_rate, current, result
  if stages == planned_stages and stages > 0 then
    local closes, its_rate, its_capacity, its_keys, _, its_per_key =
      decode(STAGE, head, HEAD_BYTES + (stages - 1) * STAGE_BYTES + 1)
    if now < closes and its_keys < its_capacity and its_rate <= rate and its_per_key == per_key then
      keys, line, from, at = its_keys, rule_out(name, head, stages, i, at)
    end
  end
  if not line then
    start, found, within_rate, current = find(name, head, stages, i)
  end

  if within_rate and not put_first then
    result = MAYBE -- Without an exact check, a hit settles the key, and it needs no claim.
  elseif not (call('SET', claim, token, 'NX', 'PX', ARGV[5]) or call('GET', claim) == token) then
    result = BUSY
  else
    result = found and (put_first and MAYBE or SATURATED) or (since + window <= now and NEW or COLD)
    if line then
      replies[last + 1] = head
      if put_first then
        call('SETRANGE', name, count_offset, encode('<I4', keys + 1))
      end
      for n = 1, per_key do
        if n > 1 then
          from, to, at = decode('ss', plans, at)
          line = call('GETRANGE', name, from, to)
        end
        if put_first then
          call('SETRANGE', name, from, with_bits(line, at))
          at = at + 64
        else
          replies[last + 1 + n] = line
        end
      end
    elseif put_first and not current then
      replies[last + 1] = add(name, head, stages, start, i)
    end
  end
  replies[last], plan = result + 8 * stages, next_plan
end
return replies
