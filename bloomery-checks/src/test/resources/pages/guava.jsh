import com.google.common.hash.Funnels;
import java.io.BufferedInputStream;
import java.io.InputStream;
import org.redisson.Redisson;
import org.redisson.api.RBloomFilter;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import static java.nio.charset.StandardCharsets.UTF_8;
List<String> range(String prefix) { return IntStream.range(0, 500).mapToObj(i -> prefix + i).toList(); }
String knownKey = "old@example.com";
List<String> oldKeys = Stream.concat(Stream.of(knownKey), range("old-").stream()).toList();

var written = com.google.common.hash.BloomFilter.create(Funnels.stringFunnel(UTF_8), 1000, 0.01);
oldKeys.forEach(written::put);
try (var out = Files.newOutputStream(Path.of("emails.guava"))) { written.writeTo(out); }
Files.deleteIfExists(Path.of("emails.bloom"));

RedisStore redis = RedisStore.connect("redis://localhost", Duration.ofMinutes(1));
Config config = new Config();
config.useSingleServer().setAddress("redis://localhost").setConnectionMinimumIdleSize(1).setTimeout(60_000).setConnectTimeout(60_000);
RedissonClient redisson = Redisson.create(config);
RBloomFilter<String> former = redisson.getBloomFilter("old-emails");
former.tryInit(1000, 0.01);
former.add(oldKeys);
byte[] formerBits = redisson.getBitSet("old-emails").toByteArray();
// The page's code runs here.
assertThat(people.mightContain(new Person("Ada", 1815))).isTrue();

for (MovedFilter<String> moved : List.of(emails, shared)) {
    assertThat(oldKeys).allMatch(moved::mightContain);
    assertThat(moved.put("old-7")).isFalse();
    assertThat(moved.current().mightContain("old-7")).isTrue();
    assertThat(range("new-").stream().filter(moved::put).count()).isGreaterThan(490);
    assertThat(range("new-")).allMatch(moved::mightContain);
    assertThat(range("absent-").stream().filter(moved::mightContain).count()).isLessThan(10);
}
assertThat(guava).isEqualTo(written);
assertThat(redisson.getBitSet("old-emails").toByteArray()).isEqualTo(formerBits);
assertThat(BloomFilter.readFrom(saved, KeyType.strings()).mightContain("new@example.com")).isTrue();

// The dangers that the page names are real, and the known key shows them.
try (var in = Files.newInputStream(Path.of("emails.guava"))) {
    assertThat(com.google.common.hash.BloomFilter.readFrom(in, Funnels.unencodedCharsFunnel()).mightContain(knownKey)).isFalse();
}
assertThat(redisson.getBloomFilter("old-emails", org.redisson.client.codec.StringCodec.INSTANCE).contains(knownKey)).isFalse();
assertThat(redisson.getKeys().countExists("old-emails", "{old-emails}:config")).isEqualTo(2);
redisson.getBitSet("old-emails").delete();
assertThat(frozen.contains("old-8")).isFalse();
assertThat(shared.mightContain("old-8")).isTrue();
assertThat(shared.put("old-9")).isFalse();
redisson.shutdown();
redis.close();
