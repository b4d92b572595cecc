var repository = new UserRepository();
var dataSource = repository.dataSource();
String jdbcUrl = repository.database.url();
String username = repository.database.user();
String password = repository.database.password();
long id = 7;
String email = "ada@example.com";
repository.insert(id, email);
// The page's code runs here.
assertThat(user).contains(new User(7, email));
assertThat(cached).isEqualTo(user);
repository.insert(8, "bob@example.com");
assertThat(users.column("email").get("bob@example.com", repository::findByEmail)).isPresent();
users.close();
