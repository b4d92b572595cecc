Path folder = Files.createTempDirectory("static-filter");
Path blocklist = Files.writeString(folder.resolve("blocklist.txt"), "ada@example.com\neve@example.com\n");
Path file = folder.resolve("blocked.bloom");
// The page's code runs here.
assertThat(answers).containsExactly(true, false);
assertThat(blocked.stats().estimatedKeys()).isEqualTo(2);
for (Path made : List.of(file, blocklist, folder)) Files.delete(made);
