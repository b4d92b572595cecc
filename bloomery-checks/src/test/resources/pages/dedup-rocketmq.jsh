import org.springframework.jdbc.core.JdbcTemplate;
var dataSource = new UserRepository().dataSource();
var jdbc = new JdbcTemplate(dataSource);
jdbc.execute("CREATE TABLE account AS SELECT 0 AS balance");
var billing = Deduplicator.builder().name("billing").window(Duration.ofHours(1)).expectedKeys(10).ledger(JdbcLedger.of(dataSource::getConnection)).build();
var broker = RocketMqServer.start();
broker.createTopic("payments", 1);
broker.createGroup("billing");
var payment = new Message("payments", new byte[1]);
payment.putUserProperty("paymentId", "7");
for (int copy = 0; copy < 2; copy++) broker.producer().send(payment);
var consumer = RocketMqServer.consumer(broker.address(), "billing", "payments");
// The page's code runs here.
for (int i = 0; i < 600 && billing.stats().duplicates() == 0; i++) Thread.sleep(100);
assertThat(billing.stats().duplicates()).isEqualTo(1);
assertThat(jdbc.queryForObject("SELECT balance FROM account", Integer.class)).isEqualTo(10);
consumer.shutdown();
billing.close();
broker.close();
