#include "protocols/messages.h"

#include "protocols/requests.h"

bool sz_messages_are_ours(void) { return sz_self() && sz_paths_are_on(); }

void sz_spend(double duration_s) { sz_processor_spend(sz_self(), duration_s); }
