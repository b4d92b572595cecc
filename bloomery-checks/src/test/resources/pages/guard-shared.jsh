var repository = new UserRepository();
var dataSource = repository.dataSource();
String jdbcUrl = repository.database.url();
String username = repository.database.user();
String password = repository.database.password();
// The page's code runs here.
assertThat(users.awaitLive(Duration.ofMinutes(2))).isTrue();
assertThat(dataSource.getConnection().createStatement().executeQuery("SELECT 1 FROM bloomery_switch WHERE flips = 2").next()).isTrue();
users.close();
redis.close();
