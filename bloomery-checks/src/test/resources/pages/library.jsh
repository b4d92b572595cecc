import java.io.Serializable;
// The page's code runs here.
assertThat(answers).containsExactly(true, false);
assertThat(wasNew).containsExactly(false, true, false);
assertThat(Files.size(path)).isEqualTo(size);
new java.io.ObjectOutputStream(java.io.OutputStream.nullOutputStream()).writeObject(BloomFilter.create(portable, 1, 0.01));
assertThat(sessions.mightContain("s-17")).isFalse();
assertThat(mapped.stats().expectedKeys()).isEqualTo(1000);
