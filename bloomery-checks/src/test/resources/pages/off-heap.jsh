// The page's code runs here.
assertThat(answers).containsOnly(true);
assertThat(loaded.mightContainEach(keys)).containsOnly(true);
assertThat(BloomFilter.kernel()).contains("native");
