module shared {
    requires dev.bloomery.redis;
}
