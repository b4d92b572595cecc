var repository = new UserRepository();
var dataSource = repository.dataSource();
long id = 7;
String email = "ada@example.com";
repository.insert(id, email);
String jdbcUrl = repository.database.with("user=" + repository.database.user() + "&password=" + repository.database.password()).url();
var broker = RocketMqServer.start();
broker.createTopic("orders", 1);
broker.createGroup("shipping");
for (int copy = 0; copy < 2; copy++) broker.producer().send(new Message("orders", "paid", "order-42", new byte[1]));
var consumer = RocketMqServer.consumer(broker.address(), "shipping", "orders");
var shipped = new java.util.concurrent.CopyOnWriteArrayList<String>();
void ship(Connection connection, MessageExt message) { shipped.add(message.getKeys()); }
// The page's code runs here.
assertThat(answers).containsExactly(true, false);
assertThat(user).contains(new User(7, email));
for (int i = 0; i < 600 && dedup.stats().duplicates() == 0; i++) Thread.sleep(100);
assertThat(dedup.stats().duplicates()).isEqualTo(1);
assertThat(shipped).containsExactly("order-42");
consumer.shutdown();
dedup.close();
broker.close();
users.close();
