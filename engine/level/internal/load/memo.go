package load

import "sync"

// Memo works out each key's value once, on any number of goroutines. The zero value is empty.
type Memo[K comparable, V any] struct {
	lock   sync.Mutex
	values map[K]func() V
}

// Get returns a key's value, which the first caller computes while the others wait.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	m.lock.Lock()
	value, ok := m.values[key]
	if !ok {
		if m.values == nil {
			m.values = map[K]func() V{}
		}
		value = sync.OnceValue(compute)
		m.values[key] = value
	}
	m.lock.Unlock()
	return value()
}

// All yields each key with its value. It must not run at the same time as Get on another goroutine.
func (m *Memo[K, V]) All(yield func(K, V) bool) {
	for key, value := range m.values {
		if !yield(key, value()) {
			return
		}
	}
}

// Delete forgets a key. It must not run at the same time as Get on another goroutine.
func (m *Memo[K, V]) Delete(key K) { delete(m.values, key) }
