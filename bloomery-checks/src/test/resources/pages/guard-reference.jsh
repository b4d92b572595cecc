record Document(String text) {}
class Store implements KeySource<String> {
    final Map<String, Document> documents = new java.util.concurrent.ConcurrentHashMap<>();
    public long count() { return documents.size(); }
    public void scan(Consumer<String> sink) { documents.keySet().forEach(sink); }
    public boolean contains(String name) { return documents.containsKey(name); }
    Optional<Document> find(String name) { return Optional.ofNullable(documents.get(name)); }
    void put(String name, Document document) { documents.put(name, document); }
}
Store store = new Store();
KeySource<String> source = store;
String name = "notes";
Document content = new Document("text");
// The page's code runs here.
assertThat(guard.get(name, store::find)).contains(content);
guard.close();
