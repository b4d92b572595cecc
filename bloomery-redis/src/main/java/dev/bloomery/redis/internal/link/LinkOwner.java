package dev.bloomery.redis.internal.link;

/** The superclass of {@code RedisStore}. It lets {@link LazyConnection} reach the link, which the API does not show. */
public abstract class LinkOwner {
    final Link link;

    protected LinkOwner(Link link) {
        this.link = link;
    }
}
