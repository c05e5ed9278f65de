"""Server settings for a private cluster on this machine."""

import os
from pathlib import Path

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def settings() -> dict[str, str]:
    """Tuned for a few connections that do large batches. Durability stays on."""
    megabytes = _memory_bytes() // 2**20
    return {
        "shared_buffers": f"{megabytes // 4}MB",
        "effective_cache_size": f"{megabytes * 3 // 4}MB",
        "work_mem": f"{min(max(megabytes // 128, 4), 256)}MB",
        "maintenance_work_mem": f"{min(megabytes // 16, 2000)}MB",
        # Parallel queries take this before /dev/shm, which is tiny in a container.
        "min_dynamic_shared_memory": f"{min(megabytes // 32, 1024)}MB",
        # After each checkpoint, every page that an upsert touches is logged whole.
        "max_wal_size": "16GB",
        "checkpoint_timeout": "30min",
        "wal_buffers": "64MB",
        "random_page_cost": "1.1",
        # Compiling a statement costs more than a small run does.
        "jit": "off",
        "log_checkpoints": "off",
    }


def _memory_bytes() -> int:
    physical = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    limits = [path.read_text().strip() for path in map(Path, _CONTAINER_LIMITS) if path.exists()]
    return min([physical, *(int(limit) for limit in limits if limit.isdigit())])
