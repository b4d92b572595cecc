var repository = new UserRepository();
var dataSource = repository.dataSource();
long id = 7;
String email = "ada@example.com";
Connection connection = dataSource.getConnection();
connection.setAutoCommit(false);
long insert(Connection connection, String email) throws SQLException {
    connection.createStatement().execute("INSERT INTO users (id, email) VALUES (8, 'ada@example.com')");
    return 8;
}
var builder = GuardedTable.builder(dataSource::getConnection, "users").columns("id").singleProcess();
// The page's code runs here.
assertThat(user).contains(new User(7, email));
try (GuardedTable catchingUp = builder.build()) {
    assertThat(catchingUp.feedStats().orElseThrow().kind()).isEqualTo(FeedStats.Kind.CATCH_UP);
}
users.close();
redis.close();
connection.close();
