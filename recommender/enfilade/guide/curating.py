from enfilade.guide.core import Core


class Curating(Core):
    pass
