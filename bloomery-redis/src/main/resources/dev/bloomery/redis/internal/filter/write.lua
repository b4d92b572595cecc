-- Sets bits in spans of the chunks in KEYS. ARGV[3] holds one mask for each span, of 64 or 4 bytes as ARGV[4] says.
-- From ARGV[5], for each chunk: a count, then each span's first and last offset.
-- Returns the number of lost chunks, the highest epoch among the others, and the spans that changed, as one byte each.
local call, args, decode, encode, bor = redis.call, ARGV, struct.unpack, struct.pack, bit.bor
local masks, width = args[3], tonumber(args[4])
local LINE = '<iiiiiiiiiiiiiiii'

local function with_line(old, from)
  local a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p = decode(LINE, old)
  local A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P = decode(LINE, masks, from)
  return encode(LINE,
    bor(a, A), bor(b, B), bor(c, C), bor(d, D), bor(e, E), bor(f, F), bor(g, G), bor(h, H),
    bor(i, I), bor(j, J), bor(k, K), bor(l, L), bor(m, M), bor(n, N), bor(o, O), bor(p, P))
end

local function with_word(old, from)
  return encode('<i', bor((decode('<i', old)), (decode('<i', masks, from))))
end

local with_mask = width == 64 and with_line or with_word
local lost, highest, changed, changes, at, from = 0, 0, {}, 0, 5, 1
for _, chunk in ipairs(KEYS) do
  local epoch = epoch_for_write(chunk)
  local count = tonumber(args[at])
  if epoch then
    highest = math.max(highest, epoch)
    for i = at + 1, at + 2 * count, 2 do
      local old = call('GETRANGE', chunk, args[i], args[i + 1])
      local new = with_mask(old, from)
      if new ~= old then
        call('SETRANGE', chunk, args[i], new)
        changes = changes + 1
        changed[changes] = (from - 1) / width
      end
      from = from + width
    end
  else
    lost = lost + 1
    from = from + count * width
  end
  at = at + 2 * count + 1
end
return {lost, highest, string.char(unpack(changed))}
