RedisStore store = RedisStore.connect("redis://localhost");
RedisFilter<String> seen = store.filter("names", KeyType.strings()).expectedKeys(100).fpp(0.01).open();
interface Users { void forEachName(Consumer<String> sink); }
Users users = sink -> sink.accept("lin");
// The page's code runs here.
assertThat(seen.lookup("lin")).isEqualTo(Answer.MAYBE);
assertThat(store.filter("seen", KeyType.strings()).attach().lookup("ada")).isEqualTo(Answer.MAYBE);
assertThat(store.filter("seen", KeyType.strings()).attach().lookup("lin")).isEqualTo(Answer.MAYBE);
assertThat(store.filters()).containsOnlyKeys("names", "seen");
store.close();
