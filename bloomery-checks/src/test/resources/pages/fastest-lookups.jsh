// The page's code runs here.
assertThat(layout).isEqualTo("two words of a cache line");
